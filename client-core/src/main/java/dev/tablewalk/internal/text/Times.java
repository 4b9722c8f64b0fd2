package dev.tablewalk.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;

/** The service's date spellings, by hand: a formatter costs too much for each row, and its locale data at start-up. */
public final class Times {
    private static final String DAYS = "MonTueWedThuFriSatSun";
    private static final String MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec";

    private static final byte[] ISO_TEMPLATE = "0000-00-00T00:00:00.0000000Z".getBytes(ISO_8859_1);

    private static final int MAX_LENGTH = 80;

    private Times() {}

    /** Drops what is finer than the service's 100 ns. */
    public static Instant cut(Instant time) {
        return time.minusNanos(time.getNano() % 100);
    }

    /** Like 2013-08-02T17:37:43.9004348Z, always with seven fraction digits. */
    public static String iso(Instant time) {
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        if (utc.getYear() < 0 || utc.getYear() > 9999) {
            return utc.toLocalDate() + "T" + clock(utc) + "." + pad(time.getNano() / 100, 7) + "Z";
        }
        byte[] text = ISO_TEMPLATE.clone();
        fill(text, 3, utc.getYear());
        fill(text, 6, utc.getMonthValue());
        fill(text, 9, utc.getDayOfMonth());
        fill(text, 12, utc.getHour());
        fill(text, 15, utc.getMinute());
        fill(text, 18, utc.getSecond());
        fill(text, 26, time.getNano() / 100);
        return new String(text, ISO_8859_1);
    }

    private static void fill(byte[] text, int lastDigit, int number) {
        for (int i = lastDigit, rest = number; rest > 0; i--, rest /= 10) text[i] = (byte) ('0' + rest % 10);
    }

    /** Like Tue, 01 Sep 2020 12:00:00 GMT; the JDK's RFC 1123 format prints a one-digit day, which is refused. */
    public static String http(Instant time) {
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        int day = 3 * (utc.getDayOfWeek().getValue() - 1);
        int month = 3 * (utc.getMonthValue() - 1);
        return DAYS.substring(day, day + 3) + ", " + pad(utc.getDayOfMonth(), 2) + " "
                + MONTHS.substring(month, month + 3) + " " + utc.getYear() + " " + clock(utc) + " GMT";
    }

    private static String clock(LocalDateTime time) {
        return pad(time.getHour(), 2) + ":" + pad(time.getMinute(), 2) + ":" + pad(time.getSecond(), 2);
    }

    private static String pad(int number, int width) {
        return Text.zeroPad(Integer.toString(number), width);
    }

    /**
     * Reads any ISO 8601 date and time; one without an offset is UTC.
     *
     * @throws DateTimeException if it is not one
     */
    public static Instant parse(char[] text, int start, int length) {
        boolean usual = (length == 20 || (length > 21 && length <= 30 && text[start + 19] == '.'))
                && text[start + 4] == '-'
                && text[start + 7] == '-'
                && text[start + 10] == 'T'
                && text[start + 13] == ':'
                && text[start + 16] == ':'
                && text[start + length - 1] == 'Z';
        if (usual) {
            int year = digits(text, start, 4);
            int hour = digits(text, start + 11, 2);
            int minute = digits(text, start + 14, 2);
            int second = digits(text, start + 17, 2);
            int nanos = digits(text, start + 20, length - 21);
            if ((year | hour | minute | second | nanos) >= 0 && hour < 24 && minute < 60 && second < 60) {
                for (int i = length - 21; i < 9; i++) nanos *= 10;
                long day = LocalDate.of(year, digits(text, start + 5, 2), digits(text, start + 8, 2))
                        .toEpochDay();
                return Instant.ofEpochSecond(day * 86_400 + hour * 3600L + minute * 60L + second, nanos);
            }
        }
        if (length > MAX_LENGTH) throw new DateTimeException("too long for a date");
        String iso = new String(text, start, length)
                .replaceFirst("(?<=^.{10}) ", "T")
                .replaceFirst("(T.*[+-]\\d\\d)(\\d\\d)$", "$1:$2");
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from);
        return parsed instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) parsed;
    }

    public static Instant parse(String text) {
        return parse(text.toCharArray(), 0, text.length());
    }

    private static int digits(char[] text, int start, int count) {
        int value = 0;
        for (int i = start; i < start + count; i++) {
            int digit = text[i] - '0';
            if (digit < 0 || digit > 9) return -1;
            value = value * 10 + digit;
        }
        return value;
    }
}
