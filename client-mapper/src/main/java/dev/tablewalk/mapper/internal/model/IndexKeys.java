package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.convert.IndexValues;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.IndexEntry;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The keys of one index's entries. They are stored data and never change; docs/stored-formats.md specifies them. */
public record IndexKeys(String id, int fields, IndexEntry.Kind kind) {
    public static final int MOST_FIELDS = 5;

    /** Enough that the account's limit is reached before theirs, and few enough that a bulk load still fills its batches. */
    private static final int PARTITIONS = 4;

    /** The characters of a key that its fields share. With the row's own keys, it stays under 512. */
    private static final int ROOM = 360;

    private static final int ROOM_FOR_A_KEY = 40;
    private static final int HASH_LENGTH = 32;
    private static final String VALUE = "=";
    private static final String END = "!";

    /** Sorts after {@link #END}, and before all that a longer value can go on with. */
    private static final String PAST_END = "\"";

    private static final IndexValues TEXT = IndexValues.of(String.class, null, TypeRules.NONE);

    public List<String> partitions() {
        return IntStream.range(0, PARTITIONS).mapToObj(i -> id + "-" + i).toList();
    }

    /** By the first field alone, so that a lookup which fixes that reads one partition. */
    public String partitionOf(String firstSpelling) {
        return id + "-" + Math.floorMod(DigestUtils.sha256(firstSpelling)[0], PARTITIONS);
    }

    EntityKey of(EntityKey row, List<@Nullable String> spellings) {
        String key = start(spellings);
        if (kind == IndexEntry.Kind.SHARED) {
            key += shortened(TEXT.speller().apply(row.partitionKey()), ROOM_FOR_A_KEY)
                    + END
                    + shortened(TEXT.speller().apply(row.rowKey()), ROOM_FOR_A_KEY);
        }
        return new EntityKey(
                kind == IndexEntry.Kind.IN_PARTITION
                        ? row.partitionKey()
                        : partitionOf(requireNonNull(spellings.get(0))),
                key);
    }

    /** What the row keys start with, for these values of the first fields. */
    public String start(List<? extends @Nullable String> spellings) {
        StringBuilder key =
                new StringBuilder(kind == IndexEntry.Kind.IN_PARTITION ? IndexEntry.MARKERS + id + END : "");
        for (String spelling : spellings) {
            key.append(spelling == null ? "" : VALUE + shortened(spelling, room()))
                    .append(END);
        }
        return key.toString();
    }

    /** Holds at least the entries whose next field meets the comparison. Long values that start alike are in no order among themselves. */
    public KeyRange range(List<String> fixed, Filter.Operator operator, String spelling) {
        String values = start(fixed) + VALUE;
        boolean whole = spelling.length() <= room();
        String at = values + (whole ? spelling : spelling.substring(0, room()));
        String past = whole ? at + PAST_END : KeyRange.prefix(at).upper().orElseThrow();
        return KeyRange.prefix(values)
                .intersect(
                        switch (operator) {
                            case GT -> KeyRange.from(whole ? past : at);
                            case GE -> KeyRange.from(at);
                            case LT -> KeyRange.until(whole ? at : past);
                            default -> KeyRange.until(past);
                        });
    }

    private int room() {
        return ROOM / fields - HASH_LENGTH - VALUE.length() - END.length();
    }

    /** The result is longer than any text that is kept whole, so the two are never confused. */
    private static String shortened(String text, int room) {
        return text.length() <= room
                ? text
                : text.substring(0, room) + DigestUtils.sha256Hex(text).substring(0, HASH_LENGTH);
    }
}
