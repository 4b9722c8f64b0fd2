package dev.tablewalk.transfer.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to CSV, while its columns are not all known. Their cells are made during the scan, so the second pass
 * only puts them in order. A row is its length in 4 bytes, and then in UTF-8 its first three cells and each property's name
 * and two cells, with a byte 0xFF before each name and each pair.
 */
public final class StagedCsvRows {
    /** Never occurs in UTF-8. */
    private static final byte MARK = (byte) 0xFF;

    private static final int MAX_ROW_BYTES = 32 << 20;

    private final String name;
    private final InputStream in;
    private final boolean typeColumns;
    private final Map<String, Integer> places = new HashMap<>();
    /** For each column, where its cells start and end in the row at hand. */
    private final int[] spans;

    /** Reads what {@link #encode} wrote. The name is for messages. */
    public StagedCsvRows(InputStream in, String name, CsvLayout layout) {
        List<String> columns = layout.columns();
        typeColumns = layout.style().typeColumns();
        this.in = in;
        this.name = name;
        columns.forEach(column -> places.put(column, places.size()));
        spans = new int[2 * columns.size()];
    }

    public static byte[] encode(Entity row, CsvStyle style) {
        List<String> names = row.names();
        byte[][] fields = new byte[1 + 2 * names.size()][];
        fields[0] = CsvLayout.systemCells(row, style.rawCells()).getBytes(UTF_8);
        for (int i = 0; i < names.size(); i++) {
            fields[2 * i + 1] = names.get(i).getBytes(UTF_8);
            fields[2 * i + 2] = CsvLayout.cells(row, names.get(i), style).getBytes(UTF_8);
        }
        int length = fields.length - 1;
        for (byte[] field : fields) length += field.length;
        ByteBuffer out =
                ByteBuffer.allocate(Integer.BYTES + length).putInt(length).put(fields[0]);
        for (int i = 1; i < fields.length; i++) out.put(MARK).put(fields[i]);
        return out.array();
    }

    /** The next line of CSV, with its line break, or null after the last. */
    public byte @Nullable [] nextLine() throws IOException {
        byte[] head = in.readNBytes(Integer.BYTES);
        if (head.length == 0) return null;
        int length = head.length < Integer.BYTES ? -1 : ByteBuffer.wrap(head).getInt();
        if (length < 0 || length > MAX_ROW_BYTES) throw damaged();
        byte[] row = new byte[length];
        if (in.readNBytes(row, 0, length) < length) throw damaged();

        Arrays.fill(spans, 0);
        int systemEnd = end(row, 0);
        for (int at = systemEnd; at < length; ) {
            int nameEnd = end(row, at + 1);
            Integer place = places.get(new String(row, at + 1, nameEnd - at - 1, UTF_8));
            if (place == null || nameEnd == length) throw damaged();
            at = end(row, nameEnd + 1);
            spans[2 * place] = nameEnd + 1;
            spans[2 * place + 1] = at;
        }
        ByteBuffer line = ByteBuffer.allocate(length + spans.length + 1).put(row, 0, systemEnd);
        for (int i = 0; i < spans.length; i += 2) {
            line.put((byte) ',');
            if (spans[i] == 0) {
                if (typeColumns) line.put((byte) ',');
            } else {
                line.put(row, spans[i], spans[i + 1] - spans[i]);
            }
        }
        return Arrays.copyOf(line.put((byte) '\n').array(), line.position());
    }

    private static int end(byte[] row, int start) {
        int end = start;
        while (end < row.length && row[end] != MARK) end++;
        return end;
    }

    private JobProblem damaged() {
        return new JobProblem(Reason.BAD_FILE, name + " is damaged; remove it and any checkpoint, and export again");
    }
}
