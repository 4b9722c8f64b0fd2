package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.support.Fuzzer;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void badInputIsAlwaysARefusal() throws Exception {
        Fuzzer.launch(Run.class);
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            Fuzzer.fuzz(
                    "filters",
                    List.of(
                            "not (S eq 'o''k' or I ge -7) and L lt 5L and D gt 1.5e3",
                            "T gt datetime'2020-01-01T00:00:00Z' and X eq X'ff' and PartitionKey eq 'p'",
                            "G ne guid'ffffffff-0000-0000-0000-000000000000'"),
                    ServiceError.class::isInstance,
                    input -> {
                        FilterExpression filter = FilterParser.parse(new String(input, UTF_8));
                        filter.test(FilterParserTest.ROW::get);
                        IndexSeek.of(filter).in(new TreeMap<>());
                    });
            Fuzzer.fuzz(
                    "the testkit's entities",
                    List.of(RowJson.write("e", new TreeMap<>(FilterParserTest.ROW), true)),
                    ServiceError.class::isInstance,
                    RowJson::read);
        }
    }
}
