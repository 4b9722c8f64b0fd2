package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class ShortDeadlinesTest extends MockedService {
    @Test
    void aWriteTellsTheServiceOfADeadlineUnderItsOwn() {
        reply(written());
        table.upsert(Fixtures.row("p", "r"));
        table.withTimeout(Duration.ofSeconds(20)).upsert(Fixtures.row("p", "r"));
        assertThat(urls().get(0)).doesNotContain("timeout");
        assertThat(urls().get(1)).matches(".*\\)\\?timeout=(1\\d|20)");
    }

    @Test
    void aHostThatNeverResolvedIsNoOutageButOneThatDidIs() {
        AtomicInteger failures = new AtomicInteger(100);
        OkHttpClient network = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    if (failures.getAndDecrement() > 0) throw new UnknownHostException("no such host");
                    return chain.proceed(chain.request());
                })
                .build();
        reply(page(1));
        Table job = client().httpClient(network).build().table("rows").asJob();
        assertThatThrownBy(job::exists).hasMessageContaining("spelled");
        failures.set(0);
        assertThat(job.exists()).isTrue();
        failures.set(20);
        assertThat(job.exists()).isTrue();
    }
}
