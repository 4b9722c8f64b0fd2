package dev.tablewalk;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.SecureAzurite;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityTest extends MockedService {
    static Credential bearer(String token) {
        return Credential.bearer(
                (scope, tenant) -> new TokenProvider.Token(token, Instant.now().plusSeconds(3600)));
    }

    @Test
    void tokensWorkOnAzuriteThroughTheCallersProxyAndTrust() throws Exception {
        SecureAzurite azurite = SecureAzurite.get();
        try (ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Future<String> asked =
                    Platform.SYSTEM.pool("proxy", 1).submit(() -> tunnel(proxy.accept(), azurite.port()));
            OkHttpClient http = trusting()
                    .proxy(new java.net.Proxy(java.net.Proxy.Type.HTTP, proxy.getLocalSocketAddress()))
                    .build();
            TableService.Builder client = TableService.builder()
                    .endpoint(azurite.endpoint())
                    .httpClient(http)
                    .retryPolicy(RetryPolicy.none());
            Table rows = client.credential(bearer(SecureAzurite.token("https://storage.azure.com")))
                    .build()
                    .table(Fixtures.uniqueName());
            rows.create();
            rows.transact(List.of(Write.insert(Fixtures.allTypes("p", "r"))));
            assertThat(rows.query()).containsExactly(Fixtures.allTypes("p", "r"));
            assertThat(asked.get())
                    .startsWith("CONNECT 127.0.0.1:" + azurite.port())
                    .doesNotContain("Bearer");

            assertThatThrownBy(() -> client.credential(bearer(SecureAzurite.token("https://other.example")))
                            .build()
                            .table(rows.name())
                            .exists())
                    .isInstanceOf(AuthenticationException.class)
                    .hasMessageContaining("token was refused");
        }
        Table untrusted = TableService.builder()
                .endpoint(azurite.endpoint())
                .credential(bearer("unused"))
                .retryPolicy(RetryPolicy.none())
                .build()
                .table("rows");
        assertThatThrownBy(untrusted::create)
                .isExactlyInstanceOf(TableException.class)
                .hasMessageContaining("SSLHandshakeException");
    }

    /** Joins a client to the one port, whatever it asks for, and returns what it asked. */
    static String tunnel(Socket client, int port) throws IOException {
        String head = "";
        while (!head.endsWith("\r\n\r\n")) {
            head += (char) client.getInputStream().read();
        }
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        ExecutorService pumps = Platform.SYSTEM.pool("tunnel", 2);
        pumps.submit(() -> client.getInputStream().transferTo(server.getOutputStream()));
        pumps.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
        return head;
    }

    @Test
    void aTokenNeverTravelsInTheClearOrInAMessage() {
        assertThatThrownBy(() -> client().credential(bearer("secret")).build()).hasMessageContaining("only over HTTPS");
        assertThatThrownBy(() -> client().credential(() -> bearer("secret"))
                        .build()
                        .table("rows")
                        .exists())
                .hasMessageContaining("only over HTTPS");
        assertThat(requests()).isEmpty();
        reply(aResponse().withStatus(400).withBody("You sent secret."));
        assertThatThrownBy(() -> secureClient()
                        .credential(bearer("secret"))
                        .build()
                        .table("rows")
                        .exists())
                .hasMessageContaining("You sent ***.");
        assertThatThrownBy(() -> secureClient()
                        .credential(bearer("secret\r\nEvil: 1"))
                        .build()
                        .table("rows")
                        .exists())
                .isInstanceOf(AuthenticationException.class)
                .hasMessageContaining("No token")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aProviderThatFailsAfterADoubtfulWriteDoesNotHideTheDoubt() {
        reply(error(500, "OperationTimedOut"), error(401, "InvalidAuthenticationInfo"));
        Iterator<String> tokens = List.of("one").iterator();
        Credential once = Credential.bearer((scope, tenant) ->
                new TokenProvider.Token(tokens.next(), Instant.now().plusSeconds(3600)));
        assertThatThrownBy(() ->
                        secureClient().credential(once).build().table("rows").insert(Fixtures.row("p", "r")))
                .isInstanceOfSatisfying(
                        OutcomeUnknownException.class, e -> assertThat(e.code()).isEqualTo("NoToken"));
    }

    @Test
    void theTenantOutlivesAProviderThatIsMadeAnewEachTime() {
        reply(
                error(401, "InvalidAuthenticationInfo")
                        .withHeader(
                                "WWW-Authenticate",
                                "Bearer authorization_uri=https://login.example/mine/oauth2/authorize"),
                page(1, 2));
        List<String> tenants = new ArrayList<>();
        Table rows = secureClient()
                .credential(() -> Credential.bearer((scope, tenant) -> {
                    tenants.add(tenant);
                    return new TokenProvider.Token("token", Instant.now().plusSeconds(3600));
                }))
                .build()
                .table("rows");
        assertThat(rows.exists()).isTrue();
        assertThat(tenants).containsExactly(null, "mine");
    }

    @Test
    void aForbiddenTokenGetsTheHintOfItsCode() {
        reply(
                error(403, "AuthorizationPermissionMismatch"),
                error(403, "AuthorizationFailure"),
                error(403, "AuthorizationFailure"));
        Table rows = secureClient().credential(bearer("secret")).build().table("rows");
        assertThatThrownBy(rows::exists).hasMessageContaining("lack a data role");
        assertThatThrownBy(rows::exists).hasMessageContaining("network rules");
        assertThatThrownBy(rows::accessPolicies).hasMessageContaining("account key");
    }

    @Test
    void aListenerHearsAnAttemptThatAnInterceptorEnds() {
        reply(page(1, 2));
        List<RequestListener.Attempt> heard = new ArrayList<>();
        OkHttpClient throwing = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    chain.proceed(chain.request()).close();
                    throw new IllegalStateException("on purpose");
                })
                .build();
        assertThatThrownBy(client().httpClient(throwing)
                        .listener(heard::add)
                        .build()
                        .table("rows")::exists)
                .hasMessage("on purpose");
        assertThat(heard).map(RequestListener.Attempt::errorCode).containsExactly("ConnectionFailed");
    }

    @Test
    void aSignatureHasOnlyItsLastRange() {
        Credential.SharedKey key = Credential.sharedKey("acme", Azurite.KEY);
        TableSas rows = TableSas.ofPolicy("p").rows(new EntityKey("a", "m"), new EntityKey("b", "n"));
        assertThat(rows.partitions("x", "x").sign("t", key))
                .contains("spk=x&epk=x&tn=")
                .doesNotContain("srk", "erk");
        assertThat(rows.partitionsFrom("x").sign("t", key))
                .contains("spk=x&tn=")
                .doesNotContain("epk");
        assertThat(rows.rowsFrom(new EntityKey("x", "y")).sign("t", key)).contains("spk=x&srk=y&tn=");
        assertThatThrownBy(() -> rows.rowsFrom(new EntityKey("", "m"))).hasMessageContaining("empty partition");
    }

    @Test
    void theSecondaryOfASecondaryIsItself() {
        assertThat(TableService.builder()
                        .endpoint("https://acme-secondary.table.core.windows.net")
                        .credential(bearer("unused"))
                        .build()
                        .secondary()
                        .endpoint())
                .hasHost("acme-secondary.table.core.windows.net");
    }

    @Test
    void keysAndSignaturesRotateInALiveClient() {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            server.put("rows", "p", "r", Map.of());
            AtomicReference<Credential> current =
                    new AtomicReference<>(Credential.sharedKey("devstoreaccount1", "b2xk"));
            Table rows = TableService.builder()
                    .endpoint(server.endpoint())
                    .credential(current::get)
                    .build()
                    .table("rows");
            assertThatThrownBy(rows::exists).isInstanceOf(AuthenticationException.class);
            current.set(Credential.sharedKey("devstoreaccount1", Azurite.KEY));
            current.set(Credential.sas(rows.sas(TableSas.of("r", Instant.now().plusSeconds(60)))));
            assertThat(rows.exists()).isTrue();
            assertThatThrownBy(() -> rows.sas(TableSas.ofPolicy("p"))).hasMessageContaining("needs the account key");
        }
    }

    @Test
    void aListenerHearsEachAttemptAndBreaksNothing() {
        reply(error(503, "ServerBusy"), page(1, 2).withHeader("x-ms-request-id", "id-1"));
        List<RequestListener.Attempt> heard = new ArrayList<>();
        Table rows = client().listener(attempt -> {
                    throw new StackOverflowError("on purpose");
                })
                .listener(heard::add)
                .build()
                .table("rows");
        assertThat(Fixtures.numbers(rows.query())).containsExactly(1, 2);
        assertThat(heard)
                .map(a -> List.<Object>of(
                        a.operation(),
                        a.table(),
                        a.number(),
                        a.status(),
                        a.errorCode(),
                        a.rows(),
                        a.bytesReceived(),
                        a.requestId(),
                        a.willRetry()))
                .containsExactly(
                        List.of("query", "rows", 1, 503, "ServerBusy", 0, 63L, "", true),
                        List.of("query", "rows", 2, 200, "", 2, 91L, "id-1", false));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 401, 403})
    void aTenantThatDidNotWorkIsForgotten(int refusal) {
        String challenge = "Bearer authorization_uri=https://login.example/other/oauth2/authorize";
        List<String> tenants = new ArrayList<>();
        Table rows = secureClient()
                .credential(Credential.bearer((scope, tenant) -> {
                    tenants.add(tenant);
                    if (tenant != null && refusal == 0) throw new IllegalStateException("not of that tenant");
                    return new TokenProvider.Token(
                            "token" + tenants.size(), Instant.now().plusSeconds(3600));
                }))
                .build()
                .table("rows");
        reply(
                error(401, "InvalidAuthenticationInfo").withHeader("WWW-Authenticate", challenge),
                error(Math.max(401, refusal), "Refused").withHeader("WWW-Authenticate", challenge));
        assertThatThrownBy(rows::exists).isInstanceOf(AuthenticationException.class);
        reply(page(1));
        assertThat(rows.exists()).isTrue();
        assertThat(tenants).containsExactly(null, "other", null);
    }
}
