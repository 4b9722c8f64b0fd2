package dev.tablewalk.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilterTest {
    @Test
    void eachTypeHasItsLiteral() {
        assertThat(Stream.of(
                                "o'clock",
                                42,
                                42L,
                                true,
                                5.0,
                                1e-7,
                                Instant.parse("2012-11-10T03:04:05.0834316Z"),
                                new UUID(-1, 1),
                                new byte[] {1, -1})
                        .map(value -> Filter.eq("A", value).toOData().substring(5)))
                .containsExactly(
                        "'o''clock'",
                        "42",
                        "42L",
                        "true",
                        "5.0",
                        "0.0000001",
                        "datetime'2012-11-10T03:04:05.0834316Z'",
                        "guid'ffffffff-ffff-ffff-0000-000000000001'",
                        "X'01ff'");
    }

    @Test
    void groupingIsExplicit() {
        assertThat(Filter.not(Filter.eq("A", 1).or(Filter.eq("B", 2)).and(Filter.raw("C eq ') eq ('"))))
                .hasToString("(not (((A eq 1 or B eq 2) and (C eq ') eq ('))))")
                .extracting(Filter::comparisonCount)
                .isEqualTo(3);
        assertThat(Filter.startsWith("Path", "a.")).hasToString("(Path ge 'a.' and Path lt 'a/')");
    }

    @Test
    void whatCannotBeSaidSafelyIsRefused() {
        Map<String, Supplier<Filter>> filters = Map.of(
                "not a legal property name", () -> Filter.eq("A eq 1 or B", 1),
                "keyword", () -> Filter.eq("true", true),
                "no nulls", () -> Filter.eq("A", null),
                "NaN", () -> Filter.eq("A", Double.NaN),
                "BigDecimal", () -> Filter.eq("A", BigDecimal.ONE),
                "KeyCodec", () -> Filter.eq("RowKey", 5),
                "surrogate", () -> Filter.eq("A", "\udc00"),
                "unpaired parentheses", () -> Filter.raw("A eq 1) or (B eq 2"),
                "unclosed quote", () -> Filter.raw("A eq 'x"));
        filters.forEach((cause, filter) -> assertThatIllegalArgumentException()
                .isThrownBy(() -> filter.get().toOData())
                .withMessageContaining(cause));
    }
}
