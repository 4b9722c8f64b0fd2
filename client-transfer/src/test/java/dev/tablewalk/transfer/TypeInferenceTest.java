package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TypeInferenceTest extends JobTest {
    static final Instant TIME = Instant.parse("2024-02-29T13:05:00Z");

    static Stream<Arguments> columns() {
        return Stream.of(
                Arguments.of("10|19.99", List.of(10.0, 19.99)),
                Arguments.of("01234|90210", List.of("01234", "90210")),
                Arguments.of("1|3000000000", List.of(1L, 3_000_000_000L)),
                Arguments.of("1,234|5,5", List.of(1.234, 5.5)),
                Arguments.of("1,234|1,234,567", List.of(1234, 1_234_567)),
                Arguments.of("TRUE|false", List.of(true, false)),
                Arguments.of("1|n/a", List.of("1", "n/a")),
                Arguments.of("+4915112345678|+331234567", List.of("+4915112345678", "+331234567")),
                Arguments.of("12345678901234567890|1", List.of("12345678901234567890", "1")),
                Arguments.of("2024-02-29T13:05:00Z|2024-02-29 14:05:00+01", List.of(TIME, TIME)),
                Arguments.of("01/02/2024 13:05|29/02/2024 13:05", List.of(TIME.minus(Duration.ofDays(28)), TIME)));
    }

    ImportJob inferring(String cells) throws IOException {
        String[] values = cells.split("\\|");
        return importOf(
                        "in.csv",
                        "PartitionKey,RowKey,V\np,1,\"" + values[0] + "\"\np,2,\"" + values[1] + "\"\np,3,NULL\n")
                .readOptions(ReadOptions.defaults().inferTypes(true).nullText("NULL"));
    }

    @ParameterizedTest
    @MethodSource("columns")
    void aColumnGetsOneTypeFromAllItsValues(String cells, List<Object> expected) throws IOException {
        inferring(cells).run();
        assertThat(target.query())
                .containsExactly(
                        row("p", "1", "V", expected.get(0)), row("p", "2", "V", expected.get(1)), row("p", "3"));
        assertThat(notices.get(TransferReason.TYPES_INFERRED)).contains("V=");
    }

    @Test
    void whatNoValueSettlesIsRefusedBeforeAnyWrite() throws IOException {
        assertRefused(inferring("1,234|5"), TransferReason.AMBIGUOUS_NUMBER, "1,234");
        assertRefused(inferring("01/02/2024|03/04/2024"), TransferReason.AMBIGUOUS_DATE, "01/02/2024");
        assertThat(target.query()).isEmpty();
    }
}
