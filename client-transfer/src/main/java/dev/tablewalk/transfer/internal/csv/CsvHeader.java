package dev.tablewalk.transfer.internal.csv;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Bookkeeping;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each column of a CSV file means. It throws an IllegalArgumentException for a header that cannot be used. */
final class CsvHeader {
    /** A property's column, and what the rows so far have said about its type. */
    static final class Column {
        final String name;
        final int index;
        int typeIndex = -1;
        /** The last type named, which later cells without one inherit. */
        @Nullable
        EdmType type;
        /** A rejected row may have named another. */
        boolean typeInDoubt;

        boolean mayBeBookkeeping;

        Column(String name, int index) {
            this.name = name;
            this.index = index;
        }
    }

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Integer> system = new HashMap<>();

    CsvHeader(List<String> cells, CellSettings settings, ColumnNames names, Notices notices) {
        List<String> titles =
                cells.stream().map(cell -> cell.replace('\u00a0', ' ').strip()).toList();
        Set<String> all = new HashSet<>();
        for (String title : titles) {
            if (!title.isEmpty() && !all.add(title) && !names.ignored().contains(title)) {
                throw new IllegalArgumentException("the column " + title + " appears twice");
            }
        }
        Map<Integer, String> partners = new TreeMap<>();
        for (int i = 0; i < titles.size(); i++) {
            String title = titles.get(i);
            if (title.matches("(?is).*@\\s*type")) {
                partners.put(i, title.substring(0, title.lastIndexOf('@')).strip());
            } else if (!title.isEmpty()) {
                add(title, i, all, names, notices);
            }
        }
        partners.forEach((index, name) -> {
            boolean ofOwn = Limits.SYSTEM_PROPERTIES.stream()
                    .anyMatch(own -> CsvRecords.plain(own).equals(CsvRecords.plain(name)));
            if (!ofOwn || find(name).isPresent()) typed(name).typeIndex = index;
        });
        settings.types().forEach((name, type) -> {
            // A key is text anyway. Saying so vouches for one that looks like a rounded number.
            if (system.containsKey(name) && CellParser.type(type) == EdmType.STRING) return;
            Column column = typed(columns.containsKey(name) ? name : names.inFile(name));
            column.type = CellParser.type(type);
            if (column.typeIndex >= 0) {
                notices.tell(
                        Reason.INPUT_IGNORED,
                        "the type given for " + name + " holds only until its column " + name + "@type names one");
            }
        });
        Stream.concat(names.forKeys().stream(), names.renames().keySet().stream())
                .forEach(this::require);
        names.ignored().stream().filter(name -> !name.isEmpty()).forEach(this::require);
        columns.keySet()
                .removeIf(name ->
                        names.ignored().contains(name) && !names.forKeys().contains(name));
        for (Column column : columns.values()) {
            // A column with a type comes from a table, so its name is left to the service.
            boolean declared = column.typeIndex >= 0
                    || names.renames().containsKey(column.name)
                    || names.ignored().contains(column.name);
            column.mayBeBookkeeping = !declared && column.type == null && Bookkeeping.mayBe(column.name);
            if (!declared && !column.mayBeBookkeeping) ColumnNames.requireLegal(column.name);
        }
    }

    private void add(String title, int index, Set<String> all, ColumnNames names, Notices notices) {
        // A property may be called "timestamp", beside the service's own column.
        boolean named = names.renames().containsKey(title)
                || names.ignored().contains(title)
                || names.forKeys().contains(title);
        Optional<String> own = Limits.SYSTEM_PROPERTIES.stream()
                .filter(exact ->
                        exact.equals(title) || (!named && !all.contains(exact) && standsFor(title, exact, all)))
                .findFirst();
        if (own.isEmpty()) {
            columns.put(title, new Column(title, index));
            return;
        }
        if (own.get().equals("Timestamp") && !title.equals("Timestamp")) {
            new Bookkeeping(notices).ignored(title, "Timestamp");
        }
        if (system.put(own.get(), index) != null) {
            throw new IllegalArgumentException("the column " + own.get() + " appears twice");
        }
    }

    private static boolean standsFor(String title, String system, Set<String> all) {
        return system.equals("Timestamp")
                ? title.equalsIgnoreCase(system) && !all.contains(title + CsvLayout.TYPE)
                : CsvRecords.plain(title).equals(CsvRecords.plain(system));
    }

    private Optional<Column> find(String name) {
        return Optional.ofNullable(columns.get(name))
                .or(() -> columns.values().stream()
                        .filter(column -> column.name.equalsIgnoreCase(name))
                        .findFirst());
    }

    private Column typed(String name) {
        return find(name)
                .orElseThrow(() ->
                        new IllegalArgumentException("a type is given for " + name + ", but there is no such column"));
    }

    private void require(String name) {
        if (columns.containsKey(name) || system.containsKey(name)) return;
        throw new IllegalArgumentException("it has no column " + Display.quote(name)
                + columns.keySet().stream()
                        .filter(title -> CsvRecords.plain(title).equals(CsvRecords.plain(name)))
                        .map(title -> ", but one spelled " + Display.quote(title))
                        .findFirst()
                        .orElse(""));
    }

    List<Column> columns() {
        return List.copyOf(columns.values());
    }

    /** The places of the keys and the Timestamp, as far as the file has them. */
    Map<String, Integer> system() {
        return system;
    }
}
