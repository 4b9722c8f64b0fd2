package dev.tablewalk;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import dev.tablewalk.http.Credential;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Tls;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests that script the service's replies with WireMock. */
abstract class MockedService {
    static final WireMockServer MOCK = new WireMockServer(WireMockConfiguration.options()
            .dynamicPort()
            .dynamicHttpsPort()
            .keystorePath(Tls.keyStore().toString())
            .keystorePassword(Tls.PASSWORD)
            .keyManagerPassword(Tls.PASSWORD)
            .bindAddress("127.0.0.1")
            .gzipDisabled(true));

    static {
        MOCK.start();
    }

    Table table;

    @BeforeEach
    void reset() {
        MOCK.resetAll();
        table = client().build().table("rows");
    }

    static String endpoint() {
        return "http://127.0.0.1:" + MOCK.port();
    }

    static TableService.Builder client() {
        return TableService.builder()
                .endpoint(endpoint())
                .credential(Credential.sharedKey("account", Azurite.KEY))
                .retryPolicy(Fixtures.QUICK);
    }

    static OkHttpClient.Builder trusting() {
        return new OkHttpClient.Builder().sslSocketFactory(Tls.context().getSocketFactory(), Tls.trustManager());
    }

    static TableService.Builder secureClient() {
        return client().endpoint("https://127.0.0.1:" + MOCK.httpsPort())
                .httpClient(trusting().build());
    }

    /** Gives these replies in turn, and the last one from then on. */
    static void reply(ResponseDefinitionBuilder... replies) {
        MOCK.resetAll();
        for (int i = 0; i < replies.length; i++) {
            MOCK.stubFor(WireMock.any(anyUrl())
                    .inScenario("script")
                    .whenScenarioStateIs(i == 0 ? Scenario.STARTED : "step" + i)
                    .willSetStateTo(i + 1 < replies.length ? "step" + (i + 1) : null)
                    .willReturn(replies[i]));
        }
    }

    static List<LoggedRequest> requests() {
        return MOCK.findAll(anyRequestedFor(anyUrl()));
    }

    static List<String> urls() {
        return requests().stream().map(LoggedRequest::getUrl).toList();
    }

    static ResponseDefinitionBuilder page(int... numbers) {
        return okJson(IntStream.of(numbers)
                .mapToObj(n -> "{\"PartitionKey\":\"p\",\"RowKey\":\"" + n + "\",\"N\":" + n + "}")
                .collect(Collectors.joining(",", "{\"value\":[", "]}")));
    }

    static ResponseDefinitionBuilder next(ResponseDefinitionBuilder page, String token) {
        return page.withHeader("x-ms-continuation-NextPartitionKey", token);
    }

    static ResponseDefinitionBuilder error(int status, String code) {
        return aResponse()
                .withStatus(status)
                .withBody("{\"odata.error\":{\"code\":\"" + code + "\",\"message\":{\"value\":\"No.\"}}}");
    }

    static ResponseDefinitionBuilder written() {
        return aResponse().withStatus(204).withHeader("ETag", "W/\"1\"");
    }
}
