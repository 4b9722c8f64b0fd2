package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Fuzzer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void aDamagedManifestIsNeverAccepted() throws Exception {
        Fuzzer.launch(Run.class);
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            Manifest.DataFile data = new Manifest.DataFile(2, 90, "ab".repeat(32));
            Manifest manifest =
                    new Manifest("books", "example.test/books", 2, Instant.EPOCH, "cd".repeat(32), 5, data, data);
            Fuzzer.fuzz(
                    "backup manifests",
                    List.of(manifest.encode()),
                    e -> e instanceof IllegalArgumentException && e.getMessage().startsWith("is "),
                    input -> assertThat(Manifest.decode(new String(input, UTF_8)))
                            .isEqualTo(manifest));
            RunManifest run = new RunManifest(
                    "example.test",
                    Instant.EPOCH,
                    List.of(new RunManifest.Item("books", "000001-19700101T000000.000Z-full", "ab".repeat(32))));
            Fuzzer.fuzz(
                    "run manifests",
                    List.of(run.encode()),
                    e -> e instanceof IllegalArgumentException && e.getMessage().startsWith("is "),
                    input -> assertThat(RunManifest.decode(new String(input, UTF_8)))
                            .isEqualTo(run));
        }
    }
}
