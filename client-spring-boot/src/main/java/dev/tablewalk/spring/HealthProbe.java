package dev.tablewalk.spring;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks the service for one row of each table. A signature for one table may do that, although it may not list tables. */
record HealthProbe(TablewalkProperties properties, TableService service, Supplier<Stream<MappedTable<?>>> mapped) {
    /** Where no table is known, the answer that this one does not exist shows that the service is there and accepts the credential. */
    private static final String STAND_IN = "tablewalkHealthProbe";

    private static final Pattern SIGNED_TABLE = Pattern.compile("[?&;=]tn=(\\w+)");

    record Finding(boolean up, Map<String, Object> details) {}

    HealthProbe {
        String named = properties.health().table();
        Table table = PropertyErrors.blaming("health.table", () -> service.table(requireNonNullElse(named, STAND_IN)));
        PropertyErrors.blaming(
                "health.timeout", () -> table.withTimeout(properties.health().timeout()));
    }

    Finding check() {
        List<Table> tables = tables();
        for (Table table : tables.isEmpty() ? List.of(service.table(STAND_IN)) : tables) {
            try {
                table.withTimeout(properties.health().timeout())
                        .query()
                        .select()
                        .first();
            } catch (TableException e) {
                if (e instanceof TableNotFoundException && tables.isEmpty()) break;
                return new Finding(
                        false, Map.of("endpoint", service.endpoint(), "table", table.name(), "error", e.code()));
            }
        }
        return new Finding(
                true,
                Map.of(
                        "endpoint",
                        service.endpoint(),
                        "tables",
                        tables.stream().map(Table::name).toList()));
    }

    private List<Table> tables() {
        String named = properties.health().table();
        if (named != null) return List.of(service.table(named));
        List<Table> tables = mapped.get().map(MappedTable::table).toList();
        if (!tables.isEmpty() || properties.embedded()) return tables;
        return SIGNED_TABLE
                .matcher(properties.connectionString() + "&" + properties.endpoint() + "&" + properties.sasToken())
                .results()
                .map(match -> service.table(match.group(1)))
                .toList();
    }
}
