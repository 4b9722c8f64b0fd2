package dev.tablewalk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A new table for an example to play in, removed afterwards. It is in the account of AZURE_STORAGE_CONNECTION_STRING
 * if that is set, and else in an embedded service.
 */
final class Sandbox implements AutoCloseable {
    /** UTF-8 whatever the platform's default, since some rows are in Japanese. */
    static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);

    final Table table;
    private final @Nullable EmbeddedTableService embedded;
    private final TableService service;
    private final Thread onCtrlC;

    Sandbox(String name, RequestListener listener) {
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        if (account == null || account.isBlank()) {
            embedded = EmbeddedTableService.start();
            account = embedded.connectionString();
        } else {
            embedded = null;
        }
        service = TableService.builder()
                .connectionString(account)
                .listener(listener)
                .build();
        table = service.table(name + UUID.randomUUID().toString().replace("-", ""));
        table.create();
        onCtrlC = new Thread(table::delete);
        Runtime.getRuntime().addShutdownHook(onCtrlC);
        OUT.println("Using " + (embedded == null ? table : "the embedded service"));
    }

    /** Has no effect on a real account. */
    void misbehave(Faults faults) {
        if (embedded != null) embedded.faults(faults);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onCtrlC);
        try (service;
                embedded) {
            table.delete();
        }
    }
}
