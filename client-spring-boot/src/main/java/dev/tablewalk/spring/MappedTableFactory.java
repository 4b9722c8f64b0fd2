package dev.tablewalk.spring;

import dev.tablewalk.TableService;
import dev.tablewalk.mapper.EntitySchema;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.MappingOptions;
import dev.tablewalk.model.TableException;
import org.springframework.beans.factory.BeanFactory;

/** Makes the {@code MappedTable} beans. It is public only for the code that Spring generates ahead of time. */
public final class MappedTableFactory {
    private final TablewalkProperties properties;
    private final BeanFactory beans;

    MappedTableFactory(TablewalkProperties properties, BeanFactory beans) {
        this.properties = properties;
        this.beans = beans;
    }

    /** The table of one entry of {@code tablewalk.tables}. */
    public <T> MappedTable<T> open(String key, Class<T> type) {
        TablewalkProperties.MappedClass entry = properties.tables().get(key);
        String name = entry == null || entry.name() == null ? key : entry.name();
        TableService service = beans.getBean(TableService.class);
        MappingOptions options =
                beans.getBean(MappingConfiguration.Options.class).value();
        MappedTable<T> table = MappedTable.of(
                PropertyErrors.blaming("tables." + key + ".name", () -> service.table(name)),
                PropertyErrors.blaming("tables." + key + ".type", () -> EntitySchema.of(type, options)));
        try {
            if (properties.createTables() || properties.embedded()) table.createIfMissing();
        } catch (TableException e) {
            throw new IllegalStateException(
                    "tablewalk.create-tables: cannot create " + name + ". " + e.getMessage(), e);
        }
        return table;
    }
}
