package dev.tablewalk.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.internal.text.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * Spreads the writes of one busy partition over several. A row's bucket is the CRC-32 of its id's UTF-8 bytes, modulo
 * the count, so any language can compute it. Changing the count moves rows. Immutable.
 */
public final class HashBuckets {
    private final int count;

    private HashBuckets(int count) {
        this.count = count;
    }

    /** From 1 to 1,000 buckets. */
    public static HashBuckets of(int count) {
        if (count < 1 || count > 1000) {
            throw new IllegalArgumentException("The count of buckets must be from 1 to 1000, not " + count);
        }
        return new HashBuckets(count);
    }

    /** The bucket of an id, from zero up. */
    public int bucket(String id) {
        CRC32 crc = new CRC32();
        crc.update(Text.requireWellFormed(id).getBytes(UTF_8));
        return (int) (crc.getValue() % count);
    }

    /** Where to write: the partition key, {@code !} and the id's bucket in three digits. */
    public String partition(String partitionKey, String id) {
        return name(partitionKey, bucket(id));
    }

    /** Where to read: all the partitions that stand for this one. */
    public List<String> partitions(String partitionKey) {
        return IntStream.range(0, count)
                .mapToObj(bucket -> name(partitionKey, bucket))
                .toList();
    }

    private static String name(String partitionKey, int bucket) {
        return Keys.requireLegal(
                partitionKey + CompositeCodec.TUPLE_SEPARATOR + Text.zeroPad(Integer.toString(bucket), 3));
    }
}
