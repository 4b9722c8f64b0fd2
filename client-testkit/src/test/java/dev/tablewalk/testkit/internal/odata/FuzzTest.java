package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.support.Fuzzer;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import dev.tablewalk.testkit.internal.http.Multipart;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StoredPolicy;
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
                    List.of(RowJson.write("", new TreeMap<>(FilterParserTest.ROW), MetadataLevel.MINIMAL)),
                    ServiceError.class::isInstance,
                    RowJson::read);
            Fuzzer.fuzz(
                    "access policies",
                    List.of(
                            "<SignedIdentifiers><SignedIdentifier><Id>a</Id><AccessPolicy><Start>2020-01-01</Start><Permission>r</Permission></AccessPolicy></SignedIdentifier></SignedIdentifiers>"),
                    ServiceError.class::isInstance,
                    input -> StoredPolicy.write(StoredPolicy.read(input)));
            Fuzzer.fuzz(
                    "batches",
                    List.of("multipart/mixed; charset=\"utf-8\"; boundary=b\n--b\r\nA: b\r\n\r\nx\r\n--b\r\n--b--"),
                    ServiceError.class::isInstance,
                    input -> Multipart.parts(new String(input, UTF_8).split("\n", -1)[0], input));
        }
    }
}
