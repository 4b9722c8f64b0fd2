package dev.tablewalk.testkit.internal.odata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilterParserTest {
    static final Map<String, Object> ROW = Map.of(
            "S",
            "o'clock (x)",
            "I",
            5,
            "L",
            5L,
            "D",
            5.0,
            "B",
            true,
            "T",
            Instant.parse("2020-01-01T00:00:00.0000001Z"),
            "G",
            UUID.fromString("ffffffff-0000-0000-0000-000000000000"),
            "X",
            new byte[] {-1},
            "名前",
            "a");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "S eq 'o''clock (x)'",
                "I ge -7",
                "L eq 5L",
                "D lt 5.5",
                "D lt 1e3",
                "B eq true",
                "4 lt I",
                "名前 gt ''",
                "T gt datetime'2020-01-01T00:00:00Z'",
                "G gt guid'0fffffff-0000-0000-0000-000000000000'",
                "X gt X'7f'",
                "X eq binary'FF'",
                "not (Missing eq 1)",
                "I eq 5 or I eq 1 and I eq 2",
                "((I eq 5))and(not(I ne 5))"
            })
    void matches(String filter) {
        assertThat(FilterParser.parse(filter).test(ROW::get)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Missing ne 1", "L eq 5", "D eq 5", "I eq '5'", "i eq 5", "(I eq 5 or I eq 1) and I eq 2"})
    void doesNotMatch(String filter) {
        assertThat(FilterParser.parse(filter).test(ROW::get)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I eq null",
                "I eq L",
                "I EQ 5",
                "I eq 4294967296",
                "S eq 'a",
                "S eq 'a'b'c'",
                "(I eq 5",
                "I eq 5)",
                "I eq",
                "1 eq 1",
                "startswith(S,'o')",
                "G eq guid'1-2-3-4-5'",
                "I eq 5 I eq 5"
            })
    void isRefused(String filter) {
        assertThatThrownBy(() -> FilterParser.parse(filter)).isInstanceOf(ServiceError.class);
    }

    @Test
    void aRefusalSaysWhatIsWrong() {
        assertThatThrownBy(() -> FilterParser.parse("(I eq 5 AND I eq 5)"))
                .hasMessageContaining("AND; operators are written in lower case");
        assertThatThrownBy(() -> FilterParser.parse("(startswith(S,'o'))"))
                .hasMessageContaining("functions such as startswith");
    }

    @Test
    void sizeIsLimited() {
        assertThat(FilterParser.parse("I eq 5" + " and I eq 5".repeat(14)).test(ROW::get))
                .isTrue();
        assertThatThrownBy(() -> FilterParser.parse("I eq 5" + " and I eq 5".repeat(15)))
                .hasMessageContaining("15");
        assertThatThrownBy(() -> FilterParser.parse("(".repeat(30_000))).hasMessageContaining("nested");
    }

    @Test
    void keyBoundsBecomeASeek() {
        assertThat(IndexSeek.of(
                        FilterParser.parse("(PartitionKey eq 'p' and RowKey gt 'a') and N eq 1 and RowKey lt 'c'")))
                .isEqualTo(new KeyInterval(new StoredKey("p", "a\0"), new StoredKey("p", "c")));
        assertThat(IndexSeek.of(FilterParser.parse("PartitionKey eq 'p' or PartitionKey eq 'q'")))
                .isEqualTo(new KeyInterval(new StoredKey("", ""), null));
    }
}
