package dev.tablewalk.transfer;

import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.reshape.KeyTemplate;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.time.ZoneOffset;

/**
 * New keys and names for rows on their way into a table. Immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * RowTemplate.none().partitionKey("{customer:text}").rowKey("{created:reverseTicks}_{id:pad10}").rename("Created At", "created");
 * }</pre>
 *
 * <p>A key's template is fixed text with columns in braces, each with an optional codec; docs/migrating.md lists those. The
 * columns stay in the row as properties. Two rows that get the same keys are reported, and never merged.
 */
public final class RowTemplate {
    private static final RowTemplate NONE = new RowTemplate(RowShape.SAME);

    private final RowShape shape;

    private RowTemplate(RowShape shape) {
        this.shape = shape;
    }

    /** Leaves the rows as they are. */
    public static RowTemplate none() {
        return NONE;
    }

    /**
     * A key that is written as a template with values in place of the columns, such as {@code order_{42:pad10}} or {@code {2024-02-29T13:00Z:instant}}.
     * Times without an offset are in UTC.
     *
     * @throws IllegalArgumentException if a codec is unknown, or a value does not suit its codec
     */
    public static String key(String template) {
        CellParser parser = new CellParser(CellSettings.DEFAULTS, false, new Notices((reason, message) -> {}));
        return new KeyTemplate(template).render((value, type) -> parser.parse(type, value), ZoneOffset.UTC);
    }

    /** The template may name any column, the old keys and the Timestamp too. */
    public RowTemplate partitionKey(String template) {
        return new RowTemplate(shape.withPartitionKey(template));
    }

    /** The same for the row key. */
    public RowTemplate rowKey(String template) {
        return new RowTemplate(shape.withRowKey(template));
    }

    /** Gives a column another name. Renaming a key keeps its old value as a property, and renaming to a key makes the column that key. */
    public RowTemplate rename(String from, String to) {
        return new RowTemplate(shape.withRename(from, to));
    }

    RowShape shape() {
        return shape;
    }
}
