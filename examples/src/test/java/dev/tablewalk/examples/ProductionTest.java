package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.support.SecureAzurite;
import dev.tablewalk.support.Tls;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Mono;

@ExtendWith(EmbeddedTableExtension.class)
class ProductionTest {
    @RegisterExtension
    static final OpenTelemetryExtension OTEL = OpenTelemetryExtension.create();

    @Test
    void attemptsBecomeMetricsAndSpans(EmbeddedTableService server) {
        server.put("rows", "p", "r", Map.of());
        server.faults(Faults.none().throttling(1).atMost(1));
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        TableService.builder()
                .connectionString(server.connectionString())
                .listener(Telemetry.metrics(registry))
                .listener(Telemetry.traces(OTEL.getOpenTelemetry().getTracer("test")))
                .build()
                .table("rows")
                .query()
                .count();
        assertThat(registry.get("tablewalk.attempts")
                        .tag("status", "503")
                        .timer()
                        .count())
                .isEqualTo(1);
        assertThat(registry.get("tablewalk.rows").counter().count()).isEqualTo(1);
        assertThat(OTEL.getSpans())
                .map(span -> span.getName() + ": " + span.getStatus().getDescription())
                .containsExactly("query rows: ServerBusy", "query rows: ");
    }

    @Test
    void aFakeAzureCredentialSignsInOnce() {
        List<String> scopes = new ArrayList<>();
        TokenCredential fake = request -> {
            scopes.addAll(request.getScopes());
            return Mono.just(new AccessToken(
                    SecureAzurite.token("https://storage.azure.com"),
                    OffsetDateTime.now().plusHours(1)));
        };
        Table table = TableService.builder()
                .endpoint(SecureAzurite.get().endpoint())
                .credential(Entra.adapt(fake))
                .httpClient(new OkHttpClient.Builder()
                        .sslSocketFactory(Tls.context().getSocketFactory(), Tls.trustManager())
                        .build())
                .build()
                .table("entra");
        table.create();
        assertThat(table.exists()).isTrue();
        assertThat(scopes).containsExactly("https://storage.azure.com/.default");
    }
}
