package dev.tablewalk.mapper.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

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
 * A text or a byte array in several properties, or in one if it fits. This is stored data and never changes; docs/stored-formats.md specifies it. The main
 * property counts the bytes, so a piece that is left over from a longer value is never read, and one that is missing is noticed.
 */
final class LargeSlot implements ValueSlot {
    /** A little under the service's limit, at which one failure has been reported. */
    private static final int PIECE_BYTES = 64_000;

    private static final int PROPERTY_BYTES = 64 * 1024;

    /** A character that takes two bytes in a property takes up to three in a piece. */
    private static final int MOST_SPLIT_NEEDLESSLY = PROPERTY_BYTES / 2 * 3;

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
        // Pieces that the main property does not count were left behind by a class that does not know of them.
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
        if (fitsOneProperty(stored)) {
            row.set(name, stored);
            return;
        }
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
        boolean needlesslySplit = row.find(name).orElse(null) instanceof Integer length
                && length <= MOST_SPLIT_NEEDLESSLY
                && isShort(row);
        return !needlesslySplit && names.stream().skip(1L + used).noneMatch(row::has);
    }

    private boolean isShort(Entity row) {
        try {
            return fitsOneProperty(requireNonNull(find(row)));
        } catch (EntityDataException damaged) {
            return false;
        }
    }

    private static boolean fitsOneProperty(Object value) {
        return (value instanceof String string ? 2L * string.length() : ((byte[]) value).length) <= PROPERTY_BYTES;
    }
}
