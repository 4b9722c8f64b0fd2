package dev.tablewalk.transfer.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SortedRunTest {
    /** A verify has many runs open at once, so a run that kept its last row would take a megabyte each. */
    @Test
    void openRunsHoldNoRows() throws Exception {
        Jvm.Result result = Jvm.run(Jvm.command(List.of("-Xmx48m"), SortedRunTest.class));
        assertThat(result.out()).as(result.err()).isEqualTo("100");
    }

    public static void main(String[] args) throws IOException {
        List<SortedRun> runs = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            SortedRun run = new SortedRun();
            run.write(new ExternalSort.Row(new EntityKey("p", "r"), "x".repeat(1_200_000)));
            run.readKey();
            if (run.readText().length() == 1_200_000) runs.add(run);
        }
        System.out.print(runs.size());
    }
}
