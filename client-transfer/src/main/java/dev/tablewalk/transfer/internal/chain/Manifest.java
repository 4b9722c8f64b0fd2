package dev.tablewalk.transfer.internal.chain;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a backup says about itself. This is stored data: lines of names and values in a fixed order, and a checksum of them.
 *
 * @param source the table's URL without its scheme and port
 * @param parent the checksum of the manifest before it, or {@link #NO_PARENT} in a full backup
 * @param tableRows how many rows a restore gives
 */
public record Manifest(
        String table,
        String source,
        long number,
        Instant finished,
        String parent,
        long tableRows,
        DataFile rows,
        DataFile deleted) {
    static final String FILE = "manifest.txt";
    static final String ROWS_FILE = "rows.jsonl.gz";
    static final String DELETED_FILE = "deleted.jsonl.gz";
    static final String NO_PARENT = "none";
    static final int MAX_BYTES = 16 * 1024;

    private static final String FORMAT = "tablewalk-backup: 1\n";
    private static final String DATA = "(\\d{1,18}) rows, (\\d{1,18}) bytes, sha256 (\\p{XDigit}{64})\n";
    private static final Pattern TEXT = Pattern.compile(FORMAT
            + "table: (.+)\nsource: (.+)\nnumber: (\\d{1,18})\nfinished: (.+)\nparent: (\\w+)\n"
            + "table-rows: (\\d{1,18})\n" + ROWS_FILE + ": " + DATA + DELETED_FILE + ": " + DATA + "checksum: \\w+\n");

    public record DataFile(long rows, long bytes, String sha256) {
        private String line(String name) {
            return name + ": " + rows + " rows, " + bytes + " bytes, sha256 " + sha256 + "\n";
        }
    }

    boolean isFull() {
        return parent.equals(NO_PARENT);
    }

    private String body() {
        return FORMAT + "table: " + table + "\nsource: " + source + "\nnumber: " + number + "\nfinished: " + finished
                + "\nparent: " + parent + "\ntable-rows: " + tableRows + "\n" + rows.line(ROWS_FILE)
                + deleted.line(DELETED_FILE);
    }

    String checksum() {
        return DigestUtils.sha256Hex(body());
    }

    String encode() {
        return body() + "checksum: " + checksum() + "\n";
    }

    /** Throws an IllegalArgumentException that completes "Its manifest ...". Version control may have changed the line ends. */
    static Manifest decode(String stored) {
        String text = stored.replace("\r\n", "\n");
        if (text.matches("(?s)tablewalk-backup: \\d+\n.*") && !text.startsWith(FORMAT)) {
            throw new IllegalArgumentException("is of a later format; use a later version of Tablewalk");
        }
        Matcher fields = TEXT.matcher(text);
        try {
            if (fields.matches()) {
                Manifest manifest = new Manifest(
                        fields.group(1),
                        fields.group(2),
                        Long.parseLong(fields.group(3)),
                        Instant.parse(fields.group(4)),
                        fields.group(5),
                        Long.parseLong(fields.group(6)),
                        dataFile(fields, 7),
                        dataFile(fields, 10));
                if (manifest.encode().equals(text)) return manifest;
            }
        } catch (DateTimeException e) {
            // Refused below, like any other damage.
        }
        throw new IllegalArgumentException("is damaged");
    }

    private static DataFile dataFile(Matcher fields, int first) {
        return new DataFile(
                Long.parseLong(fields.group(first)), Long.parseLong(fields.group(first + 1)), fields.group(first + 2));
    }
}
