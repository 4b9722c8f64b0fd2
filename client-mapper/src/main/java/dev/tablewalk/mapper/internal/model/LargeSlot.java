package dev.tablewalk.mapper.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A text or a byte array in several properties. This is stored data and never changes; docs/stored-formats.md specifies it. The main
 * property counts the bytes, so a piece that is left over from a longer value is never read, and one that is missing is noticed.
 */
final class LargeSlot implements ValueSlot {
    /** A little under the service's limit, at which one failure has been reported. */
    private static final int PIECE_BYTES = 64_000;

    private static final int MOST_PIECES = pieces(Limits.MAX_ENTITY_BYTES);

    private final String name;
    private final boolean text;
    private final List<String> names;

    LargeSlot(String name, boolean text) {
        this.name = name;
        this.text = text;
        names = Stream.concat(Stream.of(name), IntStream.range(0, MOST_PIECES).mapToObj(i -> name + "_" + i))
                .toList();
    }

    private static int pieces(int bytes) {
        return (bytes + PIECE_BYTES - 1) / PIECE_BYTES;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object find(Entity row) {
        Object main = row.find(name).orElse(null);
        if (main == null && row.has(names.get(1))) throw damaged(row, name, "is absent, although its pieces are there");
        // A plain value is from before the field became large.
        if (!(main instanceof Integer length)) return main;
        if (length < 0 || length > Limits.MAX_ENTITY_BYTES) {
            throw damaged(row, name, "counts " + length + " bytes");
        }
        ByteBuffer whole = ByteBuffer.allocate(length);
        for (String piece : names.subList(1, 1 + pieces(length))) {
            int expected = Math.min(PIECE_BYTES, whole.remaining());
            if (!(row.find(piece).orElse(null) instanceof byte[] bytes) || bytes.length != expected) {
                throw damaged(row, piece, "is missing, or is not a Binary of " + expected + " bytes");
            }
            whole.put(bytes);
        }
        try {
            return text ? UTF_8.newDecoder().decode(whole.flip()).toString() : whole.array();
        } catch (CharacterCodingException e) {
            throw damaged(row, name, "has pieces that are not UTF-8");
        }
    }

    private EntityDataException damaged(Entity row, String property, String problem) {
        return new EntityDataException(
                row.key(),
                property,
                "The large value " + name + " of row " + row.key() + " is damaged: property " + property + " "
                        + problem,
                null);
    }

    @Override
    public void put(Entity.Builder row, Object stored) {
        byte[] bytes = text ? Texts.requireWellFormed((String) stored).getBytes(UTF_8) : (byte[]) stored;
        if (bytes.length > Limits.MAX_ENTITY_BYTES) {
            throw new IllegalArgumentException("The large value " + name + " has " + bytes.length
                    + " bytes, and a whole row holds 1 MiB; keep it in a blob");
        }
        row.set(name, bytes.length);
        for (int i = 0; i < pieces(bytes.length); i++) {
            row.set(
                    names.get(1 + i),
                    Arrays.copyOfRange(bytes, i * PIECE_BYTES, Math.min(bytes.length, (i + 1) * PIECE_BYTES)));
        }
    }

    @Override
    public boolean isTidy(Entity row) {
        int used = row.find(name).orElse(null) instanceof Integer length ? pieces(Math.max(0, length)) : 0;
        return names.stream().skip(1L + used).noneMatch(row::has);
    }
}
