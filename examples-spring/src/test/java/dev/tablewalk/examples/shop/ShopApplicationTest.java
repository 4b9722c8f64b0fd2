package dev.tablewalk.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.RecordedRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service over real HTTP, on a Table service that misbehaves. */
class ShopApplicationTest {
    static final String DRAFT = "{\"total\":12.50,\"status\":\"NEW\",\"comment\":\"gift\"}";
    static final HttpClient HTTP = HttpClient.newHttpClient();
    static ConfigurableApplicationContext application;
    static EmbeddedTableService tables;

    @BeforeAll
    static void start() {
        application = SpringApplication.run(
                ShopApplication.class,
                "--tablewalk.embedded=true",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--shop.session-lifetime=1h",
                "--logging.level.root=warn",
                "--spring.main.banner-mode=off");
        tables = application.getBean(EmbeddedTableService.class);
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @BeforeEach
    void misbehave() {
        tables.clearRows();
        tables.clearRequests();
        tables.faults(Faults.seeded(1)
                .awkwardPaging()
                .lostReplies(0.15)
                .cutBodies(0.05)
                .throttling(0.05));
    }

    record Reply(int status, String etag, JsonNode json) {}

    static Reply send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) request.headers(headers);
        HttpResponse<String> reply = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(
                reply.statusCode(),
                reply.headers().firstValue("ETag").orElse(""),
                JsonMapper.shared().readTree(reply.body()));
    }

    static Reply get(String path) {
        return send("GET", path, "");
    }

    static Reply create(int id, String draft) {
        return send("POST", "/shops/acme/orders", draft, "Idempotency-Key", new UUID(0, id).toString());
    }

    @Test
    void eachOrderIsCreatedOnceWithANumberOfItsOwn() {
        List<Reply> created = IntStream.range(0, 2)
                .mapToObj(client -> CompletableFuture.supplyAsync(
                        () -> IntStream.range(0, 15)
                                .mapToObj(i -> create(client * 15 + i, DRAFT))
                                .toList(),
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .flatMap(client -> client.join().stream())
                .toList();
        assertThat(created).extracting(Reply::status).containsOnly(201);
        assertThat(created)
                .extracting(reply -> reply.json.get("number").asInt())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 30).boxed().toList());
        Reply again = create(0, DRAFT);
        assertThat(again.status).isEqualTo(200);
        assertThat(again.json.get("number")).isEqualTo(created.get(0).json.get("number"));
        assertThat(create(99, DRAFT).json.get("number").asInt()).isEqualTo(31);
    }

    @Test
    void aFilteredListComesInFullPagesWithoutScanningTheTable() {
        for (int i = 0; i < 60; i++) {
            tables.put(
                    "orders",
                    "acme",
                    new UUID(0, i).toString(),
                    Map.of("Kind", "order", "Number", (long) i, "Total", "1", "Status", i % 2 == 0 ? "PAID" : "NEW"));
        }
        Reply first = get("/shops/acme/orders?status=PAID");
        String cursor = first.json.get("next").asString();
        Reply second = get("/shops/acme/orders?status=PAID&cursor=" + cursor);
        assertThat(List.of(
                        first.json.get("rows").size(), second.json.get("rows").size()))
                .containsExactly(25, 5);
        assertThat(second.json.get("rows").get(0).get("number").asInt()).isEqualTo(50);
        assertThat(get("/shops/acme/orders?ids=" + new UUID(0, 3) + "," + new UUID(0, 99))
                        .json
                        .propertyNames())
                .containsExactly(new UUID(0, 3).toString());
        assertThat(tables.requests()).isNotEmpty().noneMatch(RecordedRequest::isTableScan);

        assertThat(get("/shops/other/orders?status=PAID&cursor=" + cursor).status)
                .isEqualTo(400);
        assertThat(get("/shops/acme/orders?cursor=nonsense").status).isEqualTo(400);
    }

    @Test
    void putAndPatchNeedThePresentETag() {
        String path = "/shops/acme/orders/" + new UUID(0, 1);
        String created = create(1, DRAFT).etag;
        assertThat(send("PATCH", path, "{\"status\":\"PAID\"}", "If-Match", created).status)
                .isEqualTo(204);
        Reply patched = get(path);
        assertThat(patched.json.toString()).contains("\"total\":12.5", "\"status\":\"PAID\"", "\"comment\":\"gift\"");
        for (String stale : List.of(created, "\"abc\"", "W/\"abc\"")) {
            assertThat(List.of(
                            send("PUT", path, DRAFT, "If-Match", stale).status,
                            send("PATCH", path, DRAFT, "If-Match", stale).status))
                    .containsOnly(412);
        }
        assertThat(send("PUT", path, "{\"total\":1,\"status\":\"SHIPPED\"}", "If-Match", patched.etag).status)
                .isEqualTo(204);
        assertThat(get(path).json.get("comment").isNull()).isTrue();
        assertThat(send("PUT", path, "{}", "If-Match", patched.etag).status).isEqualTo(400);
        assertThat(send("PATCH", "/shops/acme/orders/" + new UUID(0, 2), DRAFT, "If-Match", created).status)
                .isEqualTo(404);
    }

    @Test
    void aCustomerIsFoundByAnySpellingOfTheAddressOrTheLookupTimesOut() {
        assertThat(send("POST", "/customers?name=Ann&email=Ann%2FLee%23@Example.com", "").status)
                .isEqualTo(201);
        assertThat(send("POST", "/customers?name=Other&email=ann%2Flee%23@example.com", "").status)
                .isEqualTo(409);
        String lookup = "/customers?email=ANN%2FLEE%23@example.com";
        // The limit is short enough for a retry, or a busy machine, to pass it.
        assertThat(Stream.generate(() -> get(lookup))
                        .limit(20)
                        .filter(reply -> reply.status == 200)
                        .findFirst()
                        .orElseThrow()
                        .json
                        .get("name")
                        .asString())
                .isEqualTo("Ann");
        tables.faults(Faults.none().latency(Duration.ofSeconds(5)));
        assertThat(get(lookup).status).isEqualTo(504);
    }

    @Test
    void aCustomerKeepsTheirOrdersAndFreesTheOldAddress() {
        String id = send("POST", "/customers?name=Ann&email=old@example.com", "")
                .json
                .get("id")
                .asString();
        create(1, DRAFT.replace("{", "{\"customer\":\"" + id + "\","));
        create(2, DRAFT);

        assertThat(send("PUT", "/customers/" + id + "/email?email=new@example.com", "").status)
                .isEqualTo(200);
        assertThat(send("POST", "/customers?name=Bob&email=old@example.com", "").status)
                .isEqualTo(201);
        assertThat(send("PUT", "/customers/" + id + "/email?email=old@example.com", "").status)
                .isEqualTo(409);
        assertThat(get("/customers/" + id + "/orders").json.size()).isOne();
    }

    @Test
    void anExpiredSessionIsHiddenAndThenPurged() {
        String live = send("POST", "/sessions?email=ann@example.com", "")
                .json
                .get("id")
                .asString();
        UUID expired = new UUID(0, 1);
        tables.put(
                "sessions",
                expired.toString(),
                "",
                Map.of("Customer", "ann@example.com", "ExpiresAt", Instant.now().minusSeconds(1)));
        assertThat(List.of(get("/sessions/" + live).status, get("/sessions/" + expired).status))
                .containsExactly(200, 404);
        application.getBean(SessionController.class).purge();
        assertThat(application.getBean(TableService.class).table("sessions").query())
                .extracting(Entity::partitionKey)
                .containsExactly(live);
    }

    @Test
    void theActuatorReportsTheTables() {
        assertThat(get("/actuator/health").status).isEqualTo(200);
        application.getBean(TableService.class).table("sessions").delete();
        assertThat(get("/actuator/health").status).isEqualTo(503);
        application.getBean(TableService.class).table("sessions").createIfMissing();
        assertThat(application
                        .getBean(io.micrometer.core.instrument.MeterRegistry.class)
                        .get("tablewalk.requests")
                        .tag("table", "sessions")
                        .timers())
                .isNotEmpty();
    }

    @Test
    void aRowThatDoesNotFitIsNotTheCallersFault() {
        tables.put(
                "orders",
                "acme",
                new UUID(0, 1).toString(),
                Map.of("Kind", "order", "Number", 1L, "Total", "1", "Status", "LOST"));
        assertThat(get("/shops/acme/orders").status).isEqualTo(500);
    }

    @Test
    void aPageIsJsonWithItsCursor() {
        tables.put("pages", "p", "1", Map.of());
        tables.put("pages", "p", "2", Map.of());
        Page<String> page = application
                .getBean(TableService.class)
                .table("pages")
                .query()
                .map(Entity::rowKey)
                .page(1);
        assertThat(JsonMapper.shared().<JsonNode>valueToTree(page))
                .isEqualTo(JsonMapper.shared()
                        .valueToTree(Map.of(
                                "rows",
                                List.of("1"),
                                "next",
                                page.next().orElseThrow().encode())));
    }
}
