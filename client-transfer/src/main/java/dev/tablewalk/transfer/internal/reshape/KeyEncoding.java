package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.keys.HashBuckets;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.io.Display;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One codec of a key template. All but {@code padNumbers} are the core's own, so their keys equal the mapper's.
 *
 * @param takes the type that a column's value must have, or be given
 * @param encode also gets the zone in which a time falls on a date
 */
record KeyEncoding(EdmType takes, BiFunction<Object, ZoneId, String> encode) {
    private static final Pattern SIZED = Pattern.compile("(pad|padnumbers|bucket|ticks)(\\d{1,4})");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final String NAMES =
            "text, padN, padNumbersN, int32, int64, float64, uuid, uuidUpperCase, uuidWithoutHyphens,"
                    + " instant, ticks, ticks18, reverseTicks, epochMillis, date, yearMonth and bucketN";

    static final KeyEncoding VERBATIM = of(EdmType.STRING, String.class, text -> text);

    static KeyEncoding named(String given) {
        String name = given.strip().toLowerCase(Locale.ROOT);
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) return sized(sized.group(1), Integer.parseInt(sized.group(2)));
        return switch (name) {
            case "verbatim" -> VERBATIM;
            case "text" -> of(EdmType.STRING, String.class, Keys.text()::encode);
            case "int32" -> of(EdmType.INT32, Integer.class, Keys.int32()::encode);
            case "int64" -> of(EdmType.INT64, Long.class, Keys.int64()::encode);
            case "float64" -> of(EdmType.DOUBLE, Double.class, Keys.float64()::encode);
            case "uuid", "guid" -> of(EdmType.GUID, UUID.class, Keys.uuid()::encode);
            case "uuiduppercase" -> of(EdmType.GUID, UUID.class, Keys.uuid(Keys.UuidSpelling.UPPER_CASE)::encode);
            case "uuidwithouthyphens" ->
                of(EdmType.GUID, UUID.class, Keys.uuid(Keys.UuidSpelling.WITHOUT_HYPHENS)::encode);
            case "instant" -> time(Keys.instant());
            case "ticks" -> time(Keys.ticks(19));
            case "reverseticks" -> time(Keys.reverseTicks());
            case "epochmillis" -> time(Keys.epochMillis());
            case "date" ->
                new KeyEncoding(
                        EdmType.DATE_TIME,
                        (time, zone) -> Keys.date().encode(LocalDate.ofInstant((Instant) time, zone)));
            case "yearmonth" ->
                new KeyEncoding(
                        EdmType.DATE_TIME,
                        (time, zone) -> Keys.yearMonth().encode(YearMonth.from(((Instant) time).atZone(zone))));
            default -> throw new IllegalArgumentException(Display.quote(given) + " is no codec; there are " + NAMES);
        };
    }

    private static KeyEncoding sized(String name, int size) {
        if (name.equals("ticks")) return time(Keys.ticks(size));
        if (name.equals("bucket")) {
            HashBuckets buckets = HashBuckets.of(size);
            return of(EdmType.STRING, String.class, id -> Texts.zeroPad(Integer.toString(buckets.bucket(id)), 3));
        }
        KeyCodec<Long> padded = Keys.padded(size);
        if (name.equals("pad")) return of(EdmType.INT64, Long.class, padded::encode);
        return of(
                EdmType.STRING,
                String.class,
                text -> NUMBER.matcher(text).replaceAll(number -> {
                    if (number.group().length() > size) {
                        throw new IllegalArgumentException(
                                Display.quote(text) + " has a number of over " + size + " digits");
                    }
                    return Texts.zeroPad(number.group(), size);
                }));
    }

    private static KeyEncoding time(KeyCodec<Instant> codec) {
        return of(EdmType.DATE_TIME, Instant.class, codec::encode);
    }

    private static <T> KeyEncoding of(EdmType takes, Class<T> type, Function<T, String> encode) {
        return new KeyEncoding(takes, (value, zone) -> encode.apply(type.cast(value)));
    }
}
