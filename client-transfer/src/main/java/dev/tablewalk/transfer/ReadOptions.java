package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. Immutable; each method returns a changed copy. What could mean two things is rejected until an option says which.
 *
 * <pre>{@code
 * ImportJob.of(file, table).readOptions(ReadOptions.defaults().inferTypes(true).nullText("NULL")).run();
 * }</pre>
 */
public final class ReadOptions {
    /** Which comes first in a date such as 01/02/2024. */
    public enum DateOrder {
        /** The day. */
        DMY,
        /** The month. */
        MDY
    }

    /** What parts a number's whole part from its fraction. */
    public enum DecimalMark {
        /** As in 1,234.5. */
        POINT,
        /** As in 1.234,5. */
        COMMA
    }

    /** How a cell spells bytes. */
    public enum BinaryFormat {
        /** As exports and Storage Explorer write them. */
        BASE64,
        /** Two digits for each byte, perhaps after {@code 0x}. */
        HEX
    }

    private static final ReadOptions DEFAULTS = new ReadOptions(null, null, CellSettings.DEFAULTS);

    private final @Nullable FileFormat format;
    private final @Nullable Charset encoding;
    private final CellSettings cells;

    private ReadOptions(@Nullable FileFormat format, @Nullable Charset encoding, CellSettings cells) {
        this.format = format;
        this.encoding = encoding;
        this.cells = cells;
    }

    /** Reads any file that an export wrote. */
    public static ReadOptions defaults() {
        return DEFAULTS;
    }

    /** By default, the file's name decides. */
    public ReadOptions format(FileFormat format) {
        return new ReadOptions(requireNonNull(format), encoding, cells);
    }

    /** For a file that is neither UTF-8 nor UTF-16, which are recognised. */
    public ReadOptions encoding(Charset encoding) {
        return new ReadOptions(format, requireNonNull(encoding), cells);
    }

    /** The type of a column. In a CSV file, a type that the file names comes first. */
    public ReadOptions columnType(String column, EdmType type) {
        return columnType(column, type.toString());
    }

    /** The same, with the type as a person typed it, such as {@code Int32}. A checkpoint holds to that spelling. */
    public ReadOptions columnType(String column, String type) {
        CellParser.type(type);
        return with(cells.withType(column, type));
    }

    /**
     * Whether each column without a type gets the one that all its values in the file fit: a number, a Boolean, a time or a GUID. A
     * notice gives the result. By default such values are strings.
     */
    public ReadOptions inferTypes(boolean on) {
        return with(cells.with(CellSettings.Switch.INFER_TYPES, on));
    }

    /** For dates such as 01/02/2024. */
    public ReadOptions dateOrder(DateOrder order) {
        return with(cells.withDateOrder(CellSettings.DateOrder.valueOf(order.name())));
    }

    /** For times that name no offset. The default is UTC. */
    public ReadOptions timeZone(ZoneId zone) {
        return with(cells.withZone(requireNonNull(zone)));
    }

    /** For numbers such as 1,234. */
    public ReadOptions decimalMark(DecimalMark mark) {
        return with(cells.withDecimalMark(CellSettings.DecimalMark.valueOf(mark.name())));
    }

    /** Whether the file is an export that was made with raw cells, so that an apostrophe before a cell such as {@code '=1+1} is data. */
    public ReadOptions rawCells(boolean on) {
        return with(cells.with(CellSettings.Switch.RAW_CELLS, on));
    }

    /** Whether to take off such an apostrophe even in a file that no longer looks like an export. By default only an export's is. */
    public ReadOptions guardedCells(boolean on) {
        return with(cells.with(CellSettings.Switch.GUARDED_CELLS, on));
    }

    /** Whether a CSV file writes a quote within a cell as a backslash and a quote, as MySQL does. */
    public ReadOptions backslashEscapes(boolean on) {
        return with(cells.with(CellSettings.Switch.BACKSLASH_ESCAPES, on));
    }

    /** Whether a CSV row may end early, so that its last cells are empty. By default it is rejected, since it may have been cut. */
    public ReadOptions shortRows(boolean on) {
        return with(cells.with(CellSettings.Switch.SHORT_ROWS, on));
    }

    /** For a Binary column whose cells could be either. */
    public ReadOptions binaryFormat(BinaryFormat format) {
        return with(cells.withBinaryFormat(CellSettings.BinaryFormat.valueOf(format.name())));
    }

    /** A text that stands for no value, such as {@code NULL}. There may be several. Keys are never taken so. */
    public ReadOptions nullText(String text) {
        return with(cells.withNull(requireNonNull(text)));
    }

    InputFile of(Path path) {
        return of(path, path.toString(), RowShape.SAME);
    }

    InputFile of(Path path, String name, RowShape shape) {
        return new InputFile(
                path, name, format == null ? null : FileFormats.named(format.name()), encoding, cells, shape);
    }

    private ReadOptions with(CellSettings changed) {
        return new ReadOptions(format, encoding, changed);
    }
}
