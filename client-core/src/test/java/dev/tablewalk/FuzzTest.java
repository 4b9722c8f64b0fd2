package dev.tablewalk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.internal.auth.ConnectionString;
import dev.tablewalk.internal.scan.ScanState;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.internal.wire.AdminXml;
import dev.tablewalk.internal.wire.BatchReply;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.EntityReader;
import dev.tablewalk.internal.wire.ErrorBody;
import dev.tablewalk.internal.wire.TableJson;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.support.Fuzzer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FuzzTest {
    @Test
    void badInputGetsADocumentedException() throws Exception {
        Fuzzer.launch(Run.class);
    }

    @Test
    @Timeout(10)
    void anEndlessDateIsRefusedAndAnOverlyFineOneIsCut() {
        String json = "{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"T@odata.type\":\"Edm.DateTime\",\"T\":\"%s\"}";
        assertThatThrownBy(() -> EntityJson.read(json.formatted("T0".repeat(500_000))))
                .isInstanceOf(EntityDataException.class);
        assertThat(EntityJson.read(json.formatted("2020-01-01T00:00:00.123456789Z"))
                        .getInstant("T"))
                .isEqualTo("2020-01-01T00:00:00.1234567Z");
    }

    static final class Run {
        /** The transport turns each of these into MalformedReply or ConnectionFailed. */
        static final Predicate<Throwable> REPLY = IOException.class::isInstance;

        static final Predicate<Throwable> ARGUMENT = e -> e.getClass() == IllegalArgumentException.class;

        public static void main(String[] args) throws Exception {
            String entity = EntityJson.write(Fixtures.allTypes("p", "r").toBuilder()
                    .timestamp(Instant.EPOCH)
                    .build());
            Fuzzer.fuzz("entity JSON", List.of(entity), ARGUMENT.or(EntityDataException.class::isInstance), input -> {
                Entity read = EntityJson.read(new String(input, UTF_8));
                assertThat(EntityJson.read(EntityJson.write(read))).isEqualTo(read);
            });
            Fuzzer.fuzz(
                    "pages",
                    List.of("{\"odata.metadata\":\"x\",\"value\":[" + entity + "," + entity + "]}"),
                    REPLY,
                    input -> new EntityReader(false).readPage(new ByteArrayInputStream(input), row -> {}));
            Fuzzer.fuzz(
                    "table lists",
                    List.of("{\"value\":[{\"TableName\":\"a\"},{\"x\":[1],\"TableName\":\"b\"}]}"),
                    REPLY,
                    input -> TableJson.readList(new ByteArrayInputStream(input)));
            String error = "{\"odata.error\":{\"code\":\"Bad\",\"message\":{\"value\":\"2:No.\\nRequestId:1\"}}}";
            Fuzzer.fuzz(
                    "error bodies",
                    List.of(error, "<m:error><m:code>Bad</m:code><m:message a=\"b\">No</m:message></m:error>"),
                    e -> false,
                    input -> ErrorBody.parse(input).writeIndex());
            Fuzzer.fuzz(
                    "batch replies",
                    List.of(
                            "--b\r\nContent-Type: multipart/mixed; boundary=c\r\n\r\n--c\r\nA: b\r\n\r\nHTTP/1.1 204 OK\r\nETag: e\r\n\r\n--c\nA: b\n\nHTTP/1.1 409 No\n\n"
                                    + error + "\n--c--\r\n--b--\r\n"),
                    REPLY,
                    input -> BatchReply.parse("multipart/mixed; boundary=b", input));
            Fuzzer.fuzz(
                    "XML",
                    List.of(new String(
                            AdminXml.write(List.of(new AccessPolicy("a", "r", Instant.EPOCH, Instant.EPOCH))), UTF_8)),
                    REPLY,
                    AdminXml::readPolicies);
            Fuzzer.fuzz(
                    "connection strings",
                    List.of(
                            "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=a2V5;EndpointSuffix=core.windows.net",
                            "TableEndpoint=http://a.table.example:1/a;SharedAccessSignature=sv=1&sig=a%3D",
                            "UseDevelopmentStorage=true;DevelopmentStorageProxyUri=http://a"),
                    ARGUMENT,
                    // Parsing alone: nothing connects.
                    input -> ConnectionString.parse(new String(input, UTF_8))
                            .endpoint()
                            .secondary());

            String cursor = new CursorData(1, 2, 3, "1!4!YQ--", "営").encode();
            Fuzzer.fuzz(
                    "cursors",
                    List.of(cursor),
                    InvalidCursorException.class::isInstance,
                    input -> Cursor.parse(new String(input, UTF_8)));
            Fuzzer.fuzz(
                    "forged cursors",
                    List.of(fields(cursor)),
                    InvalidCursorException.class::isInstance,
                    input -> Cursor.parse(sealed(input)));
            KeyBounds bounds = new KeyBounds(KeyRange.between("a", "b"), KeyRange.after("c"));
            String state = new ScanState(
                            1,
                            2,
                            List.of(
                                    new ScanState.Unread(bounds, null),
                                    new ScanState.Unread(bounds, new ContinuationToken("x", "y"))))
                    .encode("");
            Fuzzer.fuzz(
                    "forged checkpoints",
                    List.of(fields(state)),
                    ARGUMENT,
                    input -> ScanState.decode(sealed(input), ""));
        }

        /** The bytes under the checksum, as text that {@link #sealed} undoes. */
        static String fields(String envelope) {
            byte[] bytes = Base64.getUrlDecoder().decode(envelope);
            return new String(bytes, 0, bytes.length - 4, ISO_8859_1);
        }

        static String sealed(byte[] input) {
            byte[] bytes = new String(input, UTF_8).getBytes(ISO_8859_1);
            CRC32 crc = new CRC32();
            crc.update(bytes);
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(ByteBuffer.allocate(bytes.length + 4)
                            .put(bytes)
                            .putInt((int) crc.getValue())
                            .array());
        }
    }
}
