package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that forgets to close its bulk writer still stores its rows. */
@ExtendWith(EmbeddedTableExtension.class)
class UnclosedWriterTest {
    public static final class Forgetful {
        public static void main(String[] args) {
            TableService service = TableService.fromConnectionString(args[0]);
            BulkWriter out =
                    service.table("rows").bulk().maxDelay(Duration.ofSeconds(1)).build();
            for (int i = 0; i < 250; i++) out.insert(Fixtures.row("p" + i % 3, "r" + i));
            if (args[1].equals("exit")) System.exit(0);
            if (args[1].equals("closeService")) service.close();
            if (args[1].equals("closeAtExit")) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    LockSupport.parkNanos(500_000_000);
                    System.out.print(catchThrowable(out::close).getMessage());
                }));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"return", "exit", "closeService"})
    void itsRowsAreStored(String ending, EmbeddedTableService server) throws Exception {
        Table table = Fixtures.connect(server).build().table("rows");
        table.create();
        Jvm.Result result = Jvm.run(Jvm.command(List.of(), Forgetful.class, server.connectionString(), ending));
        assertThat(result).isEqualTo(new Jvm.Result(0, "", ""));
        assertThat(table.query().count()).isEqualTo(250);
    }

    @Test
    void aWriterThatIsClosedDuringTheExitIsNotCalledUnclosed(EmbeddedTableService server) throws Exception {
        server.put("rows", "p0", "r0", Map.of());
        Jvm.Result result = Jvm.run(Jvm.command(List.of(), Forgetful.class, server.connectionString(), "closeAtExit"));
        assertThat(result.out()).contains("1 write failed");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void failuresThatNobodyHeardOfArePrintedAtExit(EmbeddedTableService server) throws Exception {
        server.put("rows", "p0", "r0", Map.of());
        assertThat(Jvm.run(Jvm.command(List.of(), Forgetful.class, server.connectionString(), "return"))
                        .err())
                .contains("not closed", "1 write failed", "r0");
    }
}
