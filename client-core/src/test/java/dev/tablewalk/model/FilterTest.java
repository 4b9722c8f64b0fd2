package dev.tablewalk.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    void filtersAreValues() {
        Filter a = Filter.eq("A", new byte[] {1});
        Filter b = Filter.not(Filter.raw("B eq 1"));
        assertThat(a.and(b))
                .isEqualTo(Filter.not(Filter.raw("B eq 1")).and(Filter.eq("A", new byte[] {1})))
                .hasSameHashCodeAs(b.and(a))
                .isNotEqualTo(a.or(b));
        assertThat(Filter.eq("A", 1)).isNotEqualTo(Filter.eq("A", 1L)).isNotEqualTo(Filter.ne("A", 1));
        assertThatThrownBy(() -> b.matches(Entity.builder("p", "r").build())).hasMessageContaining("Filter.parse");
    }

    @Test
    void textIsReadAsTheServiceReadsIt() {
        assertThat(Filter.parse("A eq 1 or B eq 'o''k and (' and not (5L lt C)"))
                .isEqualTo(Filter.eq("A", 1).or(Filter.eq("B", "o'k and (").and(Filter.not(Filter.gt("C", 5L)))));
        assertThat(Filter.parse("(A ge 5000000000)and(B lt datetime'2020-01-01')\nand\u00a0C ne -1.5E3"))
                .isEqualTo(Filter.ge("A", 5_000_000_000L)
                        .and(Filter.lt("B", Instant.parse("2020-01-01T00:00:00Z")))
                        .and(Filter.ne("C", -1500.0)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        A eq 1 AND B eq 2 # character 8: write AND in lower case
        (A eq 1 Or B eq 2) # write Or in lower case
        NOT (A eq 1) # write NOT in lower case
        A EQ 1 # write EQ in lower case
        A eq True # write True in lower case
        A=1 # write eq in place of =
        A gt 1 && B lt 2 # write and in place of &&
        startswith(Name, 'a') # no function startswith
        contains(Name, 'a') # no functions
        A in (1, 2) # has no in
        A lt 2020-01-01T00:00:00Z # a date is written as datetime'2020-01-01T00:00:00Z'
        Timestamp lt '2020-01-01' # a date is written as datetime'2020-01-01'
        A lt datetime'01/02/2020' # is not a date like
        A eq c9da6455-213d-42c9-9a79-3e9149a57833 # a Guid is written as guid'
        A eq "Austen" # single quotes
        A eq Austen # single quotes
        A eq 'o'clock' # write a quote twice
        A eq null # no nulls
        RowKey eq 5 # is a string
        not A eq 1 # in parentheses
        (A eq 1 # parenthesis is not closed
        A eq 1) # found ")"
        A eq # ends where a value
        Active # ends where one of eq
        A eq 99999999999999999999 # too large
        """)
    void aMistakeIsNamed(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.parse(text))
                .withMessageContaining(message);
    }

    @Test
    void deepTextIsRefusedAndLongTextIsNot() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.parse("(".repeat(100_000)))
                .withMessageContaining("nested");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Filter.parse("not ".repeat(300) + "(A eq 1)"))
                .withMessageContaining("nested");
        assertThat(Filter.parse("A eq 1 or ".repeat(50_000) + "A eq 2")
                        .matches(Entity.builder("p", "r").set("A", 2.0).build()))
                .isTrue();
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
