package dev.tablewalk;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static dev.tablewalk.Fixtures.numbers;
import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import dev.tablewalk.http.Credential;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest extends MockedService {
    @Test
    void aQueryIsSpelledOut() {
        reply(page());
        table.query()
                .partition("o'k +")
                .where(Filter.gt("D", "x"))
                .select("D")
                .limit(5)
                .forEach(row -> {});
        LoggedRequest request = requests().get(0);
        assertThat(request.getUrl())
                .isEqualTo("/rows()?$top=5&$filter=PartitionKey%20eq%20%27o%27%27k%20%2B%27%20and%20D%20gt%20%27x%27"
                        + "&$select=PartitionKey%2CRowKey%2CTimestamp%2CD");
        assertThat(request.getHeader("Accept")).isEqualTo("application/json;odata=minimalmetadata");
        assertThat(request.getHeader("DataServiceVersion")).isEqualTo("3.0");
        assertThat(request.getHeader("x-ms-version")).isEqualTo("2020-12-06");
    }

    @ParameterizedTest
    @CsvSource({
        "INSERT,POST,",
        "UPSERT,PUT,",
        "UPSERT_MERGE,MERGE,",
        "REPLACE,PUT,e",
        "MERGE,MERGE,e",
        "DELETE,DELETE,e"
    })
    void eachWriteHasItsVerbAndCondition(Write.Kind kind, String method, String ifMatch) {
        reply(written());
        table.write(Write.of(kind, row("o'k", "a b%", "L", 1L).withEtag("e")));
        LoggedRequest request = requests().get(0);
        assertThat(request.getMethod().getName()).isEqualTo(method);
        assertThat(request.getHeader("If-Match")).isEqualTo(ifMatch);
        assertThat(request.getUrl())
                .isEqualTo(kind == Write.Kind.INSERT ? "/rows" : "/rows(PartitionKey='o%27%27k',RowKey='a%20b%25')");
        assertThat(request.getBodyAsString())
                .isEqualTo(
                        kind == Write.Kind.DELETE
                                ? ""
                                : "{\"PartitionKey\":\"o'k\",\"RowKey\":\"a b%\",\"L@odata.type\":\"Edm.Int64\",\"L\":\"1\"}");
    }

    @Test
    void tokensAreEchoedEvenWhenEmptyButABlankRowPartIsNot() {
        reply(
                next(page(1), "a+b"),
                next(page(), "").withHeader("x-ms-continuation-NextRowKey", "r="),
                next(page(2), "c").withHeader("x-ms-continuation-NextRowKey", ""),
                page(3));
        assertThat(numbers(table.query())).containsExactly(1, 2, 3);
        assertThat(urls())
                .containsExactlyInAnyOrder(
                        "/rows()?$top=1000",
                        "/rows()?$top=1000&NextPartitionKey=a%2Bb",
                        "/rows()?$top=1000&NextPartitionKey=&NextRowKey=r%3D",
                        "/rows()?$top=1000&NextPartitionKey=c");
    }

    @Test
    void tokensThatGoRoundAreAnError() {
        for (var same : List.of(page(), page(1))) {
            reply(next(same, "same"));
            assertThat(catchThrowableOfType(
                                    TableException.class,
                                    () -> table.query().readAhead(false).count())
                            .code())
                    .isEqualTo("PagingLoop");
        }
        reply(next(page(1), "a"));
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", equalTo("a"))
                .willReturn(next(page(2), "b")));
        assertThatThrownBy(() -> table.query().readAhead(false).count()).hasMessageContaining("never end");
    }

    @Test
    void aServerThatOvershootsLosesNothing() {
        reply(next(page(1, 2, 3, 4, 5), "more"));
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", equalTo("more"))
                .willReturn(page(6, 7)));
        assertThat(Contract.pageThrough(table.query(), 2))
                .containsExactly(List.of(1, 2), List.of(3, 4), List.of(5, 6), List.of(7));
        assertThat(numbers(table.query()
                        .as(row -> row.getInt("N") % 3 == 0 ? row : null)
                        .page(2)))
                .containsExactly(3, 6);
    }

    @Test
    void anInsertCannotMissARow() {
        reply(error(404, "ResourceNotFound"));
        assertThatThrownBy(() -> table.insert(row("p", "r"))).isExactlyInstanceOf(TableException.class);
    }

    @Test
    void aReadAheadIsDiscardedWhenItsParentEndsElsewhereOnRetry() {
        reply(next(page(1), "second"));
        var second = equalTo("second");
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", second)
                .inScenario("cut")
                .whenScenarioStateIs("Started")
                .willSetStateTo("retried")
                .willReturn(next(okJson("{\"value\":[{\"PartitionKey\":\"p\",\"Row"), "at4")));
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", second)
                .inScenario("cut")
                .whenScenarioStateIs("retried")
                .willReturn(next(page(2), "at3")));
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", equalTo("at3"))
                .willReturn(page(3, 4)));
        MOCK.stubFor(WireMock.get(anyUrl())
                .withQueryParam("NextPartitionKey", equalTo("at4"))
                .willReturn(page(4)));
        assertThat(numbers(table.query())).containsExactly(1, 2, 3, 4);
    }

    @Test
    void retryAfterIsHonouredAndEachAttemptIsSignedAfresh() {
        reply(
                error(503, "ServerBusy").withHeader("Retry-After", "1"),
                error(429, "Busy").withHeader("x-ms-retry-after-ms", "1100"),
                page(1));
        assertThat(numbers(table.query())).containsExactly(1);
        assertThat(requests())
                .extracting(request -> request.getHeader("x-ms-date"))
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(requests())
                .extracting(request -> request.getHeader("Authorization"))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRetryAfterBeyondTheDeadlineEndsAWriterAsAWhole() {
        reply(error(503, "ServerBusy").withHeader("Retry-After", "3600"));
        BulkWriter out = table.bulk().parallelism(1).build();
        for (int i = 0; i < 5; i++) out.upsert(Fixtures.row("p" + i, ""));
        assertThat(catchThrowableOfType(BulkWriteException.class, out::close).failures())
                .extracting(failure -> failure.cause().code())
                .containsExactlyInAnyOrder("ServerBusy", "NotSent", "NotSent", "NotSent", "NotSent");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3600", "99999999999999999999999", "Fri, 01 Jan 2100 00:00:00 GMT"})
    void aRetryAfterBeyondTheDeadlineFailsAtOnce(String header) {
        reply(error(503, "ServerBusy").withHeader("Retry-After", header));
        assertThatThrownBy(table::exists)
                .isInstanceOf(ThrottledException.class)
                .hasMessageContaining("deadline")
                .hasMessageContaining("1 attempt");
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 500, 502, 504})
    void anyFailureAfterADoubtfulAttemptIsUnknown(int status) {
        for (var later : List.of(
                error(412, "UpdateConditionNotSatisfied"),
                error(403, "AuthenticationFailed"),
                error(503, "ServerBusy"),
                error(404, "TableNotFound"))) {
            reply(error(status, "OperationTimedOut"), later);
            assertThatThrownBy(() -> table.delete(row("p", "r").withEtag("e")))
                    .isInstanceOf(OutcomeUnknownException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 405, 413, 415, 501, 505})
    void someErrorsAreFinal(int status) {
        reply(error(status, "Nope"));
        assertThatThrownBy(() -> table.insert(row("p", "r")))
                .isExactlyInstanceOf(TableException.class)
                .hasMessage("insert of row (\"p\", \"r\") in table rows failed: " + status + " Nope: No. (1 attempt)");
    }

    @Test
    void aProxysPagesAreNotTakenForAnswers() {
        reply(aResponse().withStatus(404).withBody("<html>\u001b[31mNot found</html>"));
        assertThatThrownBy(() -> table.get("p", "r"))
                .isExactlyInstanceOf(TableException.class)
                .hasMessageNotContaining("\u001b");
        reply(aResponse().withStatus(200).withBody("{}"));
        assertThatThrownBy(() -> table.get("p", "r")).hasMessageContaining("malformed");
        List<Runnable> writes = List.of(
                () -> table.insert(row("p", "r")),
                () -> table.deleteIfExists("p", "r"),
                table::createIfMissing,
                table::delete);
        for (Runnable write : writes) assertThatThrownBy(write::run).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(() -> table.transact(List.of(Write.insert(row("p", "r")))))
                .isInstanceOf(OutcomeUnknownException.class);
    }

    static Stream<String> malformedPages() {
        String keys = "{\"value\":[{\"PartitionKey\":\"p\",\"RowKey\":\"r\",";
        return Stream.of(
                "<html>sign in</html>",
                "{}",
                "[]",
                "{\"value\":3}",
                "{\"value\":[]} x ",
                "{\"value\":[{\"N\":1}]}",
                "{\"value\":[null]}",
                "{\"x\":" + "[".repeat(100_000),
                keys + "\"N\":{}}]}",
                keys + "\"N\":1,\"N\":2}]}",
                keys + "\"N\":1e999}]}",
                keys + "\"N@odata.type\":\"Edm.Decimal\",\"N\":\"1\"}]}",
                keys + "\"N@odata.type\":\"Edm.Guid\",\"N\":\"1-2-3-4-5\"}]}",
                keys + "\"N@odata.type\":\"Edm.DateTime\",\"N\":\"2021-02-30T00:00:00Z\"}]}",
                keys + "\"N\":" + "1".repeat(10_000) + "}]}");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("malformedPages")
    void aMalformedPageFailsAtOnce(String body) {
        reply(okJson(body));
        TableException failure =
                catchThrowableOfType(TableException.class, () -> table.query().first());
        assertThat(failure.code()).isEqualTo("MalformedReply");
        assertThat(failure.attempts()).isEqualTo(1);
    }

    @Test
    void xmlCannotFetchOrExpandAnything() {
        for (String doctype : List.of(
                "SYSTEM \"" + endpoint() + "/dtd\"",
                "[<!ENTITY x SYSTEM \"" + endpoint() + "/entity\">]",
                "[<!ENTITY x \"id\">]")) {
            reply(
                    aResponse()
                            .withBody(
                                    "<!DOCTYPE SignedIdentifiers " + doctype
                                            + "><SignedIdentifiers><SignedIdentifier><Id>&x;</Id></SignedIdentifier></SignedIdentifiers>"));
            assertThatThrownBy(table::accessPolicies).hasMessageContaining("has a DTD");
            assertThat(urls()).containsExactly("/rows?comp=acl");
        }
    }

    @Test
    void anOversizedReplyFailsAtOnce() {
        reply(page(IntStream.range(0, 1000).toArray()));
        assertThatThrownBy(() -> client().maxReplyBytes(1000)
                        .build()
                        .table("rows")
                        .query()
                        .first())
                .hasMessageContaining("over 1000 bytes")
                .hasMessageContaining("1 attempt");
    }

    @Test
    void membersComeInAnyOrderAndRowsInAnyShape() {
        reply(okJson("""
                {"value":[
                 {"A":"5","A@odata.type":"Edm.Int64","B":3,"RowKey":"1","B@odata.type":"Edm.Double","PartitionKey":"p"},
                 {"A":"5","B":3,"RowKey":"2","PartitionKey":"p","C":null},
                 {"PartitionKey":"p","RowKey":"3","B":1E2}],"odata.metadata":"x"}"""));
        assertThat(table.query().map(Entity::properties))
                .containsExactly(Map.of("A", 5L, "B", 3.0), Map.of("A", "5", "B", 3), Map.of("B", 100.0));
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 307, 308})
    void redirectsAreNotFollowed(int status) {
        reply(aResponse().withStatus(status).withHeader("Location", endpoint() + "/elsewhere"), page(1));
        assertThatThrownBy(() -> client().httpClient(new OkHttpClient())
                        .build()
                        .table("rows")
                        .exists())
                .hasMessageContaining("redirects are not followed");
        assertThat(requests()).hasSize(1);
    }

    @Test
    void aBulkWriterFindsABadRowThatTheServiceDoesNotName() {
        reply(written());
        MOCK.stubFor(WireMock.any(anyUrl())
                .withRequestBody(WireMock.containing("bad"))
                .willReturn(error(400, "InvalidInput")));
        BulkWriter out = table.bulk().build();
        for (String key : List.of("a", "bad", "c")) out.insert(row("p", key));
        assertThat(catchThrowableOfType(BulkWriteException.class, out::close).failures())
                .extracting(failure -> failure.write().entity().rowKey())
                .containsExactly("bad");
        assertThat(out.written()).isEqualTo(2);
    }

    @Test
    void aSasIsSentButNeverShown() {
        String secret = "c2VjcmV0%2Bc2VjcmV0%3D";
        reply(aResponse().withStatus(403).withBody("Blocked /rows?sig=" + secret + " (c2VjcmV0+c2VjcmV0=)"));
        List<Object> seen = new ArrayList<>();
        OkHttpClient logging = new OkHttpClient.Builder()
                .addNetworkInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    seen.add(response);
                    return response;
                })
                .build();
        Credential sas = Credential.sas("?se=2020-01-01&sig=" + secret);
        TableService service =
                client().credential(sas).httpClient(logging).listener(seen::add).build();
        TableException failure = catchThrowableOfType(
                TableException.class, () -> service.table("rows").exists());
        assertThat(failure).hasMessageContaining("expired at 2020-01-01");
        assertThat(urls().get(0)).endsWith("&se=2020-01-01&sig=" + secret);
        assertThat(requests().get(0).containsHeader("Authorization")).isFalse();
        assertThat(List.of(failure, seen, sas, service, service.table("rows")).toString())
                .doesNotContain("c2VjcmV0");
    }
}
