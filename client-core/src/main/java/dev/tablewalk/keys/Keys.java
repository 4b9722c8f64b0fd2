package dev.tablewalk.keys;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.UUID;

/**
 * The ready key codecs. Their encodings are stored data and never change; docs/keys.md specifies them.
 *
 * <pre>{@code
 * KeyCodec<Long> id = Keys.padded(7);
 * String key = id.encode(42L); // "0000042"
 * Query<Entity> some = books.query().partition("fiction").rowKeys(id.between(1L, 100L));
 * }</pre>
 */
public final class Keys {

    private Keys() {}

    /** Numbers from zero up, padded with zeros to 1 to 19 digits: 42 is {@code 0000042} at width 7. */
    public static KeyCodec<Long> padded(int width) {
        return NumberCodecs.padded(width);
    }

    /** Any int, in 11 digits. */
    public static KeyCodec<Integer> int32() {
        return NumberCodecs.int32();
    }

    /** Any long, in 20 digits. */
    public static KeyCodec<Long> int64() {
        return NumberCodecs.int64();
    }

    /** Any double, in 16 hex digits, in the order of {@link Double#compare}. */
    public static KeyCodec<Double> float64() {
        return NumberCodecs.float64();
    }

    /** UUIDs in their usual lower-case form. They sort unsigned, unlike {@link UUID#compareTo}. */
    public static KeyCodec<UUID> uuid() {
        return NumberCodecs.uuid();
    }

    /** How other programs spell a UUID. */
    public enum UuidSpelling {
        /** {@code C9DA6455-213D-42C9-9A79-3E9149A57833}. */
        UPPER_CASE,
        /** {@code c9da6455213d42c99a793e9149a57833}, which is .NET's format N. */
        WITHOUT_HYPHENS,
        /** {@code C9DA6455213D42C99A793E9149A57833}. */
        UPPER_CASE_WITHOUT_HYPHENS
    }

    /** UUIDs in another spelling. */
    public static KeyCodec<UUID> uuid(UuidSpelling spelling) {
        return NumberCodecs.uuid(requireNonNull(spelling));
    }

    /** Instants as .NET's {@code Ticks}: 18 digits as {@code ToString()} gives them, or 19 with a leading zero. */
    public static KeyCodec<Instant> ticks(int width) {
        return TimeCodecs.ticks(width);
    }

    /** Instants as the 13 digits of milliseconds since 1970, as JavaScript's {@code Date.now()} gives them. Finer parts are cut. */
    public static KeyCodec<Instant> epochMillis() {
        return TimeCodecs.epochMillis();
    }

    /**
     * Instants in UTC, in a pattern such as {@code yyyyMMddHHmm}. One that is finer than the pattern is refused.
     *
     * @throws IllegalArgumentException unless the pattern runs from the year down, so that its keys sort by time
     */
    public static KeyCodec<Instant> time(String pattern) {
        return TimePattern.codec(pattern);
    }

    /** Instants as {@code 2024-02-29T13:05:00.0000000Z}, cut to 100 ns. */
    public static KeyCodec<Instant> instant() {
        return TimeCodecs.instant();
    }

    /** Instants, newest first, as .NET programs write {@code (DateTime.MaxValue.Ticks - t.Ticks).ToString("d19")}. */
    public static KeyCodec<Instant> reverseTicks() {
        return TimeCodecs.reverseTicks();
    }

    /** Dates as {@code 2024-02-29}. */
    public static KeyCodec<LocalDate> date() {
        return TimeCodecs.date();
    }

    /** Months as {@code 2024-02}. */
    public static KeyCodec<YearMonth> yearMonth() {
        return TimeCodecs.yearMonth();
    }

    /** Any text. What keys forbid is escaped, and so is what would disturb a tuple. */
    public static KeyCodec<String> text() {
        return TextCodec.ESCAPED;
    }

    /** Strings as they are. One that is not a legal key is refused. */
    public static KeyCodec<String> verbatim() {
        return TextCodec.VERBATIM;
    }

    /** The same for strings that all have this length, such as country codes. */
    public static KeyCodec<String> verbatim(int width) {
        return new FixedTextCodec(width);
    }

    /** Two parts joined by {@code !}, which sort by the first and then by the second. */
    public static <A, B> Pair.Codec<A, B> tuple(KeyCodec<A> first, KeyCodec<B> second) {
        return new Pair.Codec<>(tuple(List.of(first, second)));
    }

    /** Three parts joined by {@code !}. For more with static types, make the last part a tuple itself. */
    public static <A, B, C> Triple.Codec<A, B, C> tuple(KeyCodec<A> first, KeyCodec<B> second, KeyCodec<C> third) {
        return new Triple.Codec<>(tuple(List.of(first, second, third)));
    }

    /** Any number of parts joined by {@code !}. */
    public static CompositeCodec tuple(List<? extends KeyCodec<?>> parts) {
        return new CompositeCodec(parts, CompositeCodec.TUPLE_SEPARATOR, true);
    }

    /**
     * For tables that already have keys like {@code sales_0042}. Such keys do not sort by a leading part of varying
     * width, so the ranges that would need that throw {@link UnsupportedOperationException}.
     */
    public static Joined joined(String separator) {
        if (separator.replace("\uffff", "").isEmpty()) {
            throw new IllegalArgumentException("The separator cannot be empty");
        }
        return new Joined(requireLegal(separator));
    }

    /** For keys whose parts follow each other without a separator. All but the last must have a {@link KeyCodec#width()}. */
    public static Joined concatenated() {
        return new Joined("");
    }

    /** Returns the key if the service may accept it.
     *
     * @throws IllegalArgumentException naming the character or the length at fault
     */
    public static String requireLegal(String key) {
        return ServiceLimits.checkKey(key, "; Keys.text() escapes it");
    }

    static IllegalArgumentException foreign(String key, KeyCodec<?> codec, String reason) {
        return new IllegalArgumentException("The key " + Text.quote(key) + " was not written by " + codec + ": "
                + reason + ". Read it with the codec that wrote it, or with Keys.verbatim()");
    }

    /** Makes codecs for keys whose parts are joined by one separator. Immutable. */
    public static final class Joined {
        private final String separator;

        private Joined(String separator) {
            this.separator = separator;
        }

        /** Keys of two parts. */
        public <A, B> Pair.Codec<A, B> of(KeyCodec<A> first, KeyCodec<B> second) {
            return new Pair.Codec<>(of(List.of(first, second)));
        }

        /** Keys of three parts. */
        public <A, B, C> Triple.Codec<A, B, C> of(KeyCodec<A> first, KeyCodec<B> second, KeyCodec<C> third) {
            return new Triple.Codec<>(of(List.of(first, second, third)));
        }

        /** Keys of any number of parts. */
        public CompositeCodec of(List<? extends KeyCodec<?>> parts) {
            return new CompositeCodec(parts, separator, false);
        }
    }
}
