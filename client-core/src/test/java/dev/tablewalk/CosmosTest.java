package dev.tablewalk;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against scripted replies: no Cosmos DB was at hand. */
class CosmosTest extends MockedService {
    TableService cosmos = client().dialect(Dialect.COSMOS).build();
    Table rows = cosmos.table("rows");

    @Test
    void aMergeIsTunnelledAloneAndInABatch() {
        reply(written(), error(400, "Enough"));
        rows.upsertMerge(row("p", "r"));
        assertThatThrownBy(() -> rows.transact(List.of(Write.upsertMerge(row("p", "r")))))
                .isInstanceOf(TableException.class);
        assertThat(requests().get(0).getMethod().getName() + " "
                        + requests().get(0).getHeader("X-HTTP-Method"))
                .isEqualTo("POST MERGE");
        assertThat(requests().get(1).getBodyAsString())
                .contains(
                        "\r\nPOST " + endpoint() + "/rows(PartitionKey='p',RowKey='r') HTTP/1.1\r\n",
                        "\r\nX-HTTP-Method: MERGE\r\n");
    }

    @Test
    void aTableMayHaveAnyNameThatCosmosAllows() {
        reply(page(1), written(), written());
        Table odd = cosmos.table("order_lines (o'ld) 営%");
        assertThat(odd.query().count()).isEqualTo(1);
        odd.insert(row("p", "r"));
        odd.delete();
        String encoded = "order_lines%20%28o%27ld%29%20%E5%96%B6%25";
        assertThat(urls())
                .satisfiesExactly(
                        url -> assertThat(url).startsWith("/" + encoded + "()?"),
                        url -> assertThat(url).isEqualTo("/" + encoded),
                        url -> assertThat(url).isEqualTo("/Tables('" + encoded.replace("%27", "%27%27") + "')"));
        for (String name : List.of("", "a/b", "a ", "..", "$batch", "AccountKey=SECRET")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> cosmos.table(name))
                    .withMessageNotContaining("SECRET");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cosmos.table("Rows").deleteAll(rows.query().scan()));
    }

    @Test
    void whatItGetsWrongIsLeftToTheClientsCheck() {
        reply(okJson("""
        {"value":[{"PartitionKey":"p","RowKey":"old","Timestamp":"2019-01-01T00:00:00Z"},
        {"PartitionKey":"p","RowKey":"done","Done":true,"Timestamp":"2021-01-01T00:00:00Z"},
        {"PartitionKey":"p","RowKey":"open","Timestamp":"2021-01-01T00:00:00Z"}]}"""));
        Query<Entity> query = rows.query()
                .partition("p")
                .where(Filter.gt("Timestamp", Instant.parse("2020-01-01T00:00:00Z"))
                        .and(Filter.not(Filter.eq("Done", true))));

        assertThat(query.map(Entity::rowKey)).containsExactly("open");
        assertThat(query.count()).isEqualTo(1);
        assertThat(requests())
                .allMatch(request ->
                        request.queryParameter("$filter").firstValue().equals("PartitionKey eq 'p'"));
    }

    @Test
    void aBatchHoldsTwoMegabytes() {
        List<Write> writes = IntStream.range(0, 70)
                .mapToObj(i -> Write.insert(row("p", "r" + i, "S", "x".repeat(30_000))))
                .toList();
        assertThatThrownBy(() -> rows.transact(writes)).hasMessageContaining("over the limit of 1999600");
    }

    @Test
    void throttlingIsRetriedAndIsNoDoubt() {
        reply(error(429, "TooManyRequests"), error(429, "TooManyRequests"), error(409, "EntityAlreadyExists"));
        assertThat(catchThrowableOfType(EntityExistsException.class, () -> rows.insert(row("p", "r")))
                        .attempts())
                .isEqualTo(3);
    }

    @Test
    void nothingReliesOnOrderAndWhatIsMissingSaysSo() {
        reply(next(page(3, 1), "{\"token\":1}").withHeader("x-ms-continuation-NextRowKey", "NA"), page(2));
        assertThat(rows.query().scan().count()).isEqualTo(3);
        assertThat(urls()).hasSize(2).noneMatch(url -> url.contains("filter"));
        List<Runnable> calls = List.of(
                () -> rows.query().mergePartitions(List.of("p")),
                rows::accessPolicies,
                cosmos::properties,
                cosmos::secondary);
        for (Runnable call : calls) assertThatThrownBy(call::run).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void tokensHaveTheirOwnScope() {
        reply(page());
        List<String> scopes = new ArrayList<>();
        secureClient()
                .dialect(Dialect.COSMOS)
                .credential(Credential.bearer((scope, tenant) -> {
                    scopes.add(scope);
                    return new TokenProvider.Token("t", Instant.MAX);
                }))
                .build()
                .table("rows")
                .exists();
        assertThat(scopes).containsExactly("https://cosmos.azure.com/.default");
    }

    @Test
    void aMissingTableIsNoMissingRow() {
        reply(error(404, "ResourceNotFound"));
        List<Runnable> calls = List.of(
                () -> rows.get("p", "r"),
                () -> rows.deleteIfExists("p", "r"),
                () -> rows.upsert(row("p", "r")),
                () -> rows.transact(List.of(Write.insert(row("p", "r")))));
        for (Runnable call : calls) assertThatThrownBy(call::run).isInstanceOf(TableNotFoundException.class);
        reply(error(404, "ResourceNotFound"), page());
        assertThat(rows.get("p", "r")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"404,ResourceNotFound", "409,TableBeingDeleted"})
    void aBulkWriteToATableThatIsNotThereFailsAtOnce(int status, String code) {
        reply(error(status, code));
        assertThatThrownBy(() -> {
                    try (BulkWriter out = rows.bulk().build()) {
                        for (int i = 0; i < 1000; i++) out.upsert(row("p", "r" + i));
                    }
                })
                .isInstanceOf(BulkWriteException.class);
        assertThat(requests().size()).isLessThanOrEqualTo(40);
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 410})
    void aWriteThatGotThisStatusMayHaveBeenApplied(int status) {
        reply(
                okJson("{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"N\":1}").withHeader("ETag", "W/\"1\""),
                error(status, "Unavailable"),
                error(412, "UpdateConditionNotSatisfied"),
                okJson("{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"N\":2}").withHeader("ETag", "W/\"2\""),
                written());
        assertThatThrownBy(() -> rows.update(
                        "p",
                        "r",
                        row -> row.toBuilder().set("N", row.getInt("N") + 1).build()))
                .isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void itsOwnPassingFailuresAreRetried() {
        reply(error(449, "RetryWith"), error(410, "Gone"), page(1));
        assertThat(rows.query().count()).isOne();
        reply(error(449, "RetryWith"), error(409, "EntityAlreadyExists"));
        assertThatThrownBy(() -> rows.insert(row("p", "r"))).isInstanceOf(EntityExistsException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "ID", "rid", "etag", "ResourceId", "ttl"})
    void aReservedNameIsRefusedBeforeItIsSent(String name) {
        reply(error(500, "InternalServerError"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rows.upsert(row("p", "r", name, 1)))
                .withMessageContainingAll(name, "reserves");
        assertThat(requests()).isEmpty();
    }
}
