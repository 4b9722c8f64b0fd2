package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Times;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.LongStream;

/** Partitions that each hold one period, in UTC. */
public enum TimeBuckets {
    /** Like {@code 2024-02-29T13}. */
    HOURS(ChronoUnit.HOURS, 13),
    /** Like {@code 2024-02-29}, the same as {@link Keys#date()}. */
    DAYS(ChronoUnit.DAYS, 10),
    /** Like {@code 2024-02}, the same as {@link Keys#yearMonth()}. */
    MONTHS(ChronoUnit.MONTHS, 7),
    /** Like {@code 2024}. */
    YEARS(ChronoUnit.YEARS, 4);

    private static final int MAX_PARTITIONS = 100_000;

    private final ChronoUnit unit;
    private final int length;

    TimeBuckets(ChronoUnit unit, int length) {
        this.unit = unit;
        this.length = length;
    }

    /** The partition that holds this time. */
    public String partition(Instant time) {
        return Times.iso(TimeCodecs.checked(time)).substring(0, length);
    }

    /** The partitions that hold the times from {@code first} to {@code last}, both included, oldest first. */
    public List<String> covering(Instant first, Instant last) {
        if (first.isAfter(last)) {
            throw new IllegalArgumentException("The period is backwards: " + first + " is after " + last);
        }
        LocalDateTime start = start(first);
        long count = unit.between(start, start(last)) + 1;
        if (count > MAX_PARTITIONS) {
            throw new IllegalArgumentException(first + " to " + last + " spans " + count
                    + " partitions, over the limit of " + MAX_PARTITIONS + "; query a range of partitions instead");
        }
        return LongStream.range(0, count)
                .mapToObj(i -> partition(start.plus(i, unit).toInstant(ZoneOffset.UTC)))
                .toList();
    }

    private LocalDateTime start(Instant time) {
        return LocalDateTime.parse(partition(time) + "0001-01-01T00:00".substring(length));
    }
}
