package dev.tablewalk.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.internal.limits.ServiceLimits;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The three laws, and that every range holds just the values that it should. */
class KeyLawsTest {
    record Subject<T>(KeyCodec<T> codec, Arbitrary<T> values, Comparator<T> order) {
        Subject<T> descending() {
            return new Subject<>(codec.descending(), values, order);
        }

        int direction() {
            return codec.isDescending() ? -1 : 1;
        }

        Arbitrary<Case<T>> cases() {
            return values.list().ofSize(3).map(three -> new Case<>(this, three.get(0), three.get(1), three.get(2)));
        }
    }

    record Case<T>(Subject<T> subject, T a, T b, T c) {}

    static final Arbitrary<String> TEXT = Arbitraries.of(
                    "\0",
                    "\t",
                    " ",
                    "!",
                    "\"",
                    "#",
                    "$",
                    "-",
                    ".",
                    "/",
                    "0",
                    "2",
                    ">",
                    "?",
                    "[",
                    "\\",
                    "]",
                    "_",
                    "a",
                    "}",
                    "~",
                    "\u007f",
                    "\u009f",
                    "\u00a0",
                    "営",
                    "\ud7ff",
                    "😀",
                    "\udbff\udfff",
                    "\ue000",
                    "\uffff")
            .list()
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    static final Arbitrary<String> LEGAL =
            TEXT.filter(text -> text.chars().noneMatch(ServiceLimits::isForbiddenInKeys));
    static final Arbitrary<Instant> INSTANTS = Arbitraries.longs()
            .between(0, 3_155_378_975_999_999_999L)
            .map(ticks -> Instant.parse("0001-01-01T00:00:00Z")
                    .plusSeconds(ticks / 10_000_000)
                    .plusNanos(ticks % 10_000_000 * 100));
    static final Arbitrary<LocalDate> DATES = INSTANTS.map(time -> LocalDate.ofInstant(time, ZoneOffset.UTC));
    static final Subject<String> TEXTS = natural(Keys.text(), TEXT);
    static final Subject<Long> SMALL =
            natural(Keys.padded(2), Arbitraries.longs().between(0, 99));

    static <T extends Comparable<? super T>> Subject<T> natural(KeyCodec<T> codec, Arbitrary<T> values) {
        return new Subject<>(codec, values, Comparator.<T>naturalOrder());
    }

    static <A, B> Subject<Pair<A, B>> pair(Pair.Codec<A, B> codec, Subject<A> a, Subject<B> b) {
        return new Subject<>(
                codec,
                Combinators.combine(a.values, b.values).as(Pair::new),
                Comparator.<Pair<A, B>, A>comparing(Pair::first, a.order).thenComparing(Pair::second, b.order));
    }

    @Provide
    Arbitrary<Case<?>> cases() {
        Arbitrary<Double> doubles = Arbitraries.oneOf(
                Arbitraries.longs().map(Double::longBitsToDouble),
                Arbitraries.of(
                        0.0,
                        -0.0,
                        Double.NaN,
                        Double.MAX_VALUE,
                        Double.NEGATIVE_INFINITY,
                        Double.POSITIVE_INFINITY,
                        -1.5,
                        1.5));
        Subject<String> verbatim = natural(Keys.verbatim(), LEGAL);
        Subject<Integer> ints = natural(Keys.int32(), Arbitraries.integers());
        List<Subject<?>> subjects = new ArrayList<>(List.of(
                SMALL,
                ints,
                natural(Keys.padded(19), Arbitraries.longs().greaterOrEqual(0)),
                natural(Keys.int64(), Arbitraries.longs()),
                natural(Keys.float64(), doubles),
                natural(Keys.instant(), INSTANTS),
                natural(Keys.reverseTicks(), INSTANTS),
                natural(Keys.ticks(19), INSTANTS),
                natural(
                        Keys.epochMillis(),
                        Arbitraries.longs().between(0, 9_999_999_999_999L).map(Instant::ofEpochMilli)),
                natural(Keys.time("yyyy-MM-dd'T'HHmm"), INSTANTS.map(time -> time.truncatedTo(ChronoUnit.MINUTES))),
                natural(Keys.time("yyyyMMddHHmmss.SSSSSSS"), INSTANTS),
                natural(
                        Keys.uuid(Keys.UuidSpelling.UPPER_CASE),
                        Arbitraries.longs().greaterOrEqual(0).map(bits -> new UUID(bits, bits / 3))),
                natural(
                        Keys.uuid(Keys.UuidSpelling.WITHOUT_HYPHENS),
                        Arbitraries.longs().greaterOrEqual(0).map(bits -> new UUID(bits, bits / 3))),
                pair(Keys.concatenated().of(SMALL.codec, Keys.int32()), SMALL, ints),
                pair(Keys.joined("-").of(Keys.date(), SMALL.codec), natural(Keys.date(), DATES), SMALL),
                natural(Keys.date(), DATES),
                natural(Keys.yearMonth(), DATES.map(YearMonth::from)),
                new Subject<>(
                        Keys.uuid(),
                        Combinators.combine(Arbitraries.longs(), Arbitraries.longs())
                                .as(UUID::new),
                        Comparator.comparing(UUID::toString)),
                natural(
                        Keys.int64().adapt(Duration::ofMillis, Duration::toMillis),
                        Arbitraries.longs().between(-9999, 9999).map(Duration::ofMillis)),
                pair(Keys.tuple(SMALL.codec, Keys.int32()), SMALL, ints),
                pair(Keys.joined("_").of(SMALL.codec, Keys.int32()), SMALL, ints)));
        subjects.addAll(subjects.stream().map(Subject::descending).toList());
        Subject<Pair<String, String>> texts = pair(Keys.tuple(Keys.text(), Keys.verbatim()), TEXTS, verbatim);
        subjects.addAll(List.of(TEXTS, verbatim, texts, pair(Keys.tuple(Keys.text(), texts.codec), TEXTS, texts)));
        subjects.add(new Subject<>(
                Keys.tuple(Keys.text(), Keys.text(), SMALL.codec),
                Combinators.combine(TEXT, TEXT, SMALL.values).as(Triple::new),
                Comparator.<Triple<String, String, Long>, String>comparing(Triple::first)
                        .thenComparing(Triple::second)
                        .thenComparing(Triple::third)));
        return Arbitraries.of(subjects).flatMap(subject -> subject.cases().map(one -> (Case<?>) one));
    }

    @Property(tries = 20_000, seed = "1")
    void everyCodecObeysTheLaws(@ForAll("cases") Case<?> sample) {
        checkLaws(sample);
    }

    static <T> void checkLaws(Case<T> sample) {
        Subject<T> subject = sample.subject;
        String key = subject.codec.encode(sample.a);
        assertThat(key)
                .doesNotContainPattern("[/\\\\#?\\x00-\\x1f\\x7f-\\x9f]")
                .isEqualTo(new String(key.getBytes(UTF_8), UTF_8));
        assertThat(subject.codec.decode(key)).isEqualTo(sample.a);
        assertThat(Integer.signum(key.compareTo(subject.codec.encode(sample.b))))
                .isEqualTo(subject.direction() * Integer.signum(subject.order.compare(sample.a, sample.b)));
        checkRanges(subject.codec, subject.order, sample.b, sample.c, sample.a, key, true);
    }

    static <T> void checkRanges(
            KeyRanges<T> ranges, Comparator<T> order, T one, T other, T value, String key, boolean sameLead) {
        T low = order.compare(one, other) <= 0 ? one : other;
        T high = order.compare(one, other) <= 0 ? other : one;
        assertThat(ranges.equalTo(low).contains(key)).isEqualTo(sameLead && order.compare(value, low) == 0);
        assertThat(ranges.from(low).contains(key)).isEqualTo(sameLead && order.compare(value, low) >= 0);
        assertThat(ranges.until(high).contains(key)).isEqualTo(sameLead && order.compare(value, high) < 0);
        assertThat(ranges.between(low, high).contains(key))
                .isEqualTo(sameLead && order.compare(value, low) >= 0 && order.compare(value, high) <= 0);
        if (value instanceof String text) {
            assertThat(ranges.prefix(low).contains(key)).isEqualTo(sameLead && text.startsWith((String) low));
        }
    }

    @Provide
    Arbitrary<List<String>> texts() {
        return TEXT.list()
                .ofSize(2)
                .flatMap(pool ->
                        Arbitraries.oneOf(Arbitraries.of(pool), TEXT).list().ofSize(4));
    }

    @Provide
    Arbitrary<List<Long>> numbers() {
        return Arbitraries.of(0L, 1L, 9L, 10L, 99L).list().ofSize(3);
    }

    @Property(tries = 5000, seed = "2")
    void rangesOnOnePartHoldJustTheirValues(
            @ForAll("texts") List<String> t, @ForAll("numbers") List<Long> n, @ForAll boolean down) {
        KeyCodec<Long> number = down ? SMALL.codec.descending() : SMALL.codec;
        Triple.Codec<String, Long, String> codec = Keys.tuple(Keys.text(), number, Keys.text());
        String key = codec.encode(t.get(0), n.get(0), t.get(1));
        checkRanges(
                Keys.text(),
                TEXTS.order,
                t.get(2),
                t.get(3),
                t.get(0),
                Keys.text().encode(t.get(0)),
                true);
        checkRanges(codec.first(), TEXTS.order, t.get(2), t.get(3), t.get(0), key, true);
        checkRanges(
                codec.with(t.get(2)),
                SMALL.order,
                n.get(1),
                n.get(2),
                n.get(0),
                key,
                t.get(2).equals(t.get(0)));
        checkRanges(
                codec.with(t.get(0), n.get(1)),
                TEXTS.order,
                t.get(2),
                t.get(3),
                t.get(1),
                key,
                n.get(1).equals(n.get(0)));

        List<String> words = t.stream().map(text -> text.replace("_", "")).toList();
        Triple.Codec<String, Long, Long> joined = Keys.joined("_").of(Keys.text(), number, number);
        String joinedKey = joined.encode(words.get(0), n.get(0), n.get(1));
        assertThat(joined.decode(joinedKey)).isEqualTo(new Triple<>(words.get(0), n.get(0), n.get(1)));
        checkRanges(
                joined.with(words.get(1)),
                SMALL.order,
                n.get(1),
                n.get(2),
                n.get(0),
                joinedKey,
                words.get(1).equals(words.get(0)));
        assertThat(joined.first().prefix(words.get(1)).contains(joinedKey))
                .isEqualTo(words.get(0).startsWith(words.get(1)));
    }

    @Property(tries = 5000, seed = "3")
    void aKeyThatDecodesIsTheOneThatWouldBeWritten(@ForAll("cases") Case<?> sample, @ForAll long seed) {
        checkCanonical(sample, new Random(seed));
    }

    static <T> void checkCanonical(Case<T> sample, Random random) {
        KeyCodec<T> codec = sample.subject.codec;
        String key = codec.encode(sample.a);
        if (key.isEmpty() || key.chars().anyMatch(c -> Character.isSurrogate((char) c))) return;
        char[] chars = key.toCharArray();
        chars[random.nextInt(chars.length)] = "012469afF!.+ ".charAt(random.nextInt(13));
        T value;
        try {
            value = codec.decode(new String(chars));
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("was not written by");
            return;
        }
        assertThat(codec.encode(value)).isEqualTo(new String(chars));
    }
}
