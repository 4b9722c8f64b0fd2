package dev.tablewalk;

import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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
}
