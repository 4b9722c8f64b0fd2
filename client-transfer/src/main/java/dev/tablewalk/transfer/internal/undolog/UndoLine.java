package dev.tablewalk.transfer.internal.undolog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.Display;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * One line of an undo log. This is stored data.
 *
 * @param table percent-encoded
 * @param etag of the row before a write, and empty if there was none; or the one that an applied write gave it. For a job, the account
 * @param detail for a write, the digest of the row that it would leave; for a job, its kind
 * @param row as JSON: all of it before a write, and otherwise its keys. For a job, the time at which it began
 */
public record UndoLine(Kind kind, String table, String etag, String detail, String row) {
    /** In place of a digest, it says that the write leaves no row. */
    public static final String DELETED = "-";

    public enum Kind {
        JOB("job"),
        WRITE("write"),
        /** The row's last write was applied. */
        APPLIED("applied"),
        /** The row's last write was not applied. */
        REFUSED("refused"),
        /** The jobs are complete. */
        END("end"),
        /** An undo begins. */
        UNDO("undo"),
        /** An undo has dealt with the row's writes so far. */
        UNDONE("undone"),
        /** An undo found that the row had been edited since. */
        LEFT("left");

        final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    public static UndoLine about(Kind kind, String table, EntityKey key, String etag, String detail) {
        return new UndoLine(
                kind,
                table,
                etag,
                detail,
                EntityJson.write(Entity.builder("", "")
                        .unchecked()
                        .key(key.partitionKey(), key.rowKey())
                        .build()));
    }

    /** Of a row's properties, whatever their order, and as the service would store them. */
    public static String digest(@Nullable Entity row) {
        if (row == null) return DELETED;
        long sum = 0;
        for (String name : row.names()) {
            Object value = row.find(name).orElseThrow();
            String text = value instanceof Double number
                    ? Long.toString(Double.doubleToLongBits(number + 0.0))
                    : value instanceof Instant time
                            ? time.getEpochSecond() + "." + time.getNano() / 100
                            : Display.value(value);
            sum += MurmurHash3.hash128x64((name + "/" + Display.type(value) + "/" + text).getBytes(UTF_8))[0];
        }
        return HexFormat.of().toHexDigits(sum);
    }

    public String encode() {
        String body = String.join("\t", kind.word, table, etag, detail, row);
        return checksum(body) + "\t" + body;
    }

    /** Empty if the line is damaged. */
    public static Optional<UndoLine> decode(String line) {
        String[] fields = line.split("\t", 6);
        if (fields.length < 6 || !fields[0].equals(checksum(line.substring(fields[0].length() + 1)))) {
            return Optional.empty();
        }
        return Stream.of(Kind.values())
                .filter(kind -> kind.word.equals(fields[1]))
                .findFirst()
                .map(kind -> new UndoLine(kind, fields[2], fields[3], fields[4], fields[5]));
    }

    private static String checksum(String body) {
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
