package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.TableService;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Jvm;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BooksTest {
    static void assertWalked(Jvm.Result result) {
        assertThat(result.err()).isEmpty();
        assertThat(result.out())
                .contains(
                        "Walked 25,000 of 25,000 books",
                        "まくの秘密 51",
                        IntStream.rangeClosed(50, 100).boxed().toList().toString());
    }

    @Test
    void runsWithNoAccount() throws Exception {
        Jvm.Result result = Jvm.run(Jvm.command(List.of(), Books.class));
        assertWalked(result);
        assertThat(result.out()).containsPattern("[1-9]\\d* were short, [1-9]\\d* empty and [1-9]\\d* failed");
    }

    @Test
    void runsInAnAccountAndLeavesNothingBehind() throws Exception {
        ProcessBuilder command = Jvm.command(List.of(), Books.class);
        command.environment().put("AZURE_STORAGE_CONNECTION_STRING", Azurite.connectionString());
        assertWalked(Jvm.run(command));
        try (TableService service = Basics.connect(Azurite.connectionString())) {
            assertThat(service.tables()).noneMatch(name -> name.startsWith("books"));
        }
    }
}
