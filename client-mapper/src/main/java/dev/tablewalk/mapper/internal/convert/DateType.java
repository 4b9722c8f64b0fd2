package dev.tablewalk.mapper.internal.convert;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of Java's date types, as an instant. Those without an offset are taken to be in UTC. */
public record DateType(Function<Object, Instant> toInstant, Function<Instant, Object> ofInstant) {
    private static final Map<Class<?>, DateType> ALL = Map.of(
            Instant.class, of(Instant.class, time -> time, time -> time),
            OffsetDateTime.class,
                    of(OffsetDateTime.class, OffsetDateTime::toInstant, time -> time.atOffset(ZoneOffset.UTC)),
            ZonedDateTime.class, of(ZonedDateTime.class, ZonedDateTime::toInstant, time -> time.atZone(ZoneOffset.UTC)),
            LocalDateTime.class,
                    of(
                            LocalDateTime.class,
                            time -> time.toInstant(ZoneOffset.UTC),
                            time -> LocalDateTime.ofInstant(time, ZoneOffset.UTC)),
            LocalDate.class, of(LocalDate.class, day -> day.atStartOfDay().toInstant(ZoneOffset.UTC), DateType::day),
            Date.class, of(Date.class, DateType::instantOf, Date::from));

    /** Null for a type that is no date. */
    public static @Nullable DateType of(Class<?> type) {
        return ALL.get(type);
    }

    private static <V> DateType of(Class<V> type, Function<V, Instant> down, Function<Instant, V> up) {
        return new DateType(value -> down.apply(type.cast(value)), up::apply);
    }

    @SuppressWarnings("JavaUtilDate") // A java.sql.Date refuses toInstant.
    private static Instant instantOf(Date date) {
        return Instant.ofEpochMilli(date.getTime());
    }

    private static LocalDate day(Instant time) {
        if (!time.truncatedTo(ChronoUnit.DAYS).equals(time)) {
            throw new IllegalArgumentException("it is not midnight in UTC, so a LocalDate would lose its time");
        }
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
