package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends each request that was recorded against Azure Storage, and compares the whole reply: every header, and the body character by
 * character. Only hosts, times and ids are masked. The recordings lack the requests' headers and the tables' rows, so those come from the replies.
 */
@ExtendWith(EmbeddedTableExtension.class)
class RecordedRepliesTest {
    static final ObjectMapper JSON = new ObjectMapper();

    static Stream<String> storageRecordings() throws IOException {
        try (Stream<Path> files = Files.list(Project.externalData("recordings"))) {
            return files
                    .map(file -> file.getFileName().toString())
                    .filter(name -> !name.startsWith("cosmos"))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("storageRecordings")
    void theReplyIsStorages(String file, EmbeddedTableService server) throws Exception {
        JsonNode recording =
                JSON.readTree(Project.externalData("recordings").resolve(file).toFile());
        String target = recording.at("/request/path-and-query").asText();
        String body = recording.at("/request/body").asText("");
        String replyBody = recording.at("/response/body").asText();
        Map<String, String> expected = new TreeMap<>();
        recording
                .at("/response/headers")
                .properties()
                .forEach(header -> expected.put(
                        header.getKey().toLowerCase(Locale.ROOT),
                        header.getValue().asText()));
        expected.remove("connection");

        RawClient client = new RawClient(server);
        prepare(client, file, target, body, replyBody, expected);
        List<String> headers = new ArrayList<>(List.of(
                "x-ms-version",
                expected.get("x-ms-version"),
                "Prefer",
                expected.getOrDefault("preference-applied", "")));
        if (expected.get("content-type").contains("odata=")) {
            headers.addAll(List.of("Accept", expected.get("content-type")));
        }
        if (target.equals("/$batch")) {
            headers.addAll(List.of(
                    "Content-Type",
                    "multipart/mixed; boundary="
                            + body.lines().findFirst().orElseThrow().substring(2)));
        }
        if (expected.containsKey("www-authenticate")) headers.addAll(List.of("Authorization", ""));
        HttpResponse<String> reply = client.send(
                recording.at("/request/method").asText(),
                (target.contains("stats") ? "-secondary" : "") + target,
                body,
                headers.toArray(String[]::new));

        Map<String, String> actual = new TreeMap<>();
        reply.headers()
                .map()
                .forEach((name, values) -> actual.put(name.toLowerCase(Locale.ROOT), masked(String.join(",", values))));
        expected.replaceAll((name, value) -> masked(value));
        assertThat(reply.statusCode())
                .isEqualTo(recording.at("/response/status").asInt());
        assertThat(actual).isEqualTo(expected);
        assertThat(masked(reply.body())).isEqualTo(masked(replyBody));
    }

    static String masked(String text) {
        return text.replaceAll(
                        "https://\\w+\\.table\\.core\\.windows\\.net|http://127.0.0.1:\\d+/devstoreaccount1", "HOST")
                .replaceAll("(\"odata.type\":\")\\w+", "$1ACCOUNT")
                .replaceAll("(datetime'|\"Timestamp\":\"|Time:)[^Z]*Z", "$1TIME")
                .replaceAll("\\w{3}, \\d\\d \\w{3} \\d{4} [\\d:]{8} GMT", "DATE")
                .replaceAll("(^|RequestId:|response_)\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "$1ID");
    }

    static void prepare(
            RawClient client, String file, String target, String body, String replyBody, Map<String, String> headers)
            throws Exception {
        if (headers.containsKey("vary")) {
            client.send(
                    "PUT",
                    "/?restype=service&comp=properties",
                    target.contains("properties")
                            ? replyBody
                            : "<StorageServiceProperties><Cors><CorsRule><AllowedOrigins>a</AllowedOrigins><AllowedMethods>GET</AllowedMethods><MaxAgeInSeconds>1</MaxAgeInSeconds></CorsRule></Cors></StorageServiceProperties>");
        }
        if (file.matches("service.*|error-(xml|json-401).*")) return;
        Matcher named = Pattern.compile(target.equals("/$batch") ? "/(table\\w+)" : "/(\\w+)")
                .matcher(target.equals("/$batch") ? body : target);
        assertThat(named.find()).isTrue();
        String table = named.group(1);
        client.send("POST", "/Tables", "{\"TableName\":\"" + table + "\"}");
        List<String> rows = new ArrayList<>();
        switch (file.replaceFirst("(^acl|^get|^query)?(.*)\\.json", "$1|$2").replaceFirst("^\\||\\|.*", "")) {
            case "acl" -> client.send("PUT", target, replyBody);
            case "get" -> client.send("PUT", target.replaceFirst("\\?.*", ""), replyBody);
            case "query" -> JSON.readTree(replyBody).get("value").forEach(row -> rows.add(row.toString()));
            case "error-json-409-entity-exists" -> rows.add(body);
            case "batch-failure-index-2" -> rows.add(row("partition", "3"));
            case "batch-failure-without-index" -> rows.add(row("pk3741440", "rk3741440"));
            default ->
                IntStream.rangeClosed(1, 3).forEach(n -> rows.add(row("003", "batch_all_operations_together-" + n)));
        }
        // The row that the continuation token names.
        if (headers.containsKey("x-ms-continuation-nextrowkey")) {
            rows.add(rows.get(0).replace("-rk1\"", "-rk18\""));
        }
        for (String row : rows) {
            assertThat(client.send("POST", "/" + table, row).statusCode()).isEqualTo(201);
        }
    }

    static String row(String partition, String row) {
        return "{\"PartitionKey\":\"" + partition + "\",\"RowKey\":\"" + row + "\"}";
    }
}
