package dev.tablewalk.cli.command;

import dev.tablewalk.admin.TableSas;
import dev.tablewalk.cli.terminal.Terminal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sas",
        description = "Prints a shared access signature for a table: the query string alone. It needs the account key.",
        footer = "%nExample:%n  tablewalk sas books --permissions r --expires PT1H")
final class SasCommand extends TableCommand {
    @Option(names = "--permissions", paramLabel = "LETTERS", description = "Some of raud: read, add, update, delete.")
    private @Nullable String permissions;

    @Option(
            names = "--expires",
            paramLabel = "WHEN",
            description = "A time from now, like PT1H or P7D, or an instant, like 2030-01-01T00:00:00Z.")
    private @Nullable String expires;

    @Option(
            names = "--policy",
            paramLabel = "ID",
            description = "A stored access policy, which may give the two above.")
    private @Nullable String policy;

    @Option(names = "--partition", paramLabel = "KEY", description = "Only this partition.")
    private @Nullable String partition;

    @Option(names = "--ip", paramLabel = "RANGE", description = "Only from this IPv4 address, or from low-high.")
    private @Nullable String addresses;

    @Option(names = "--https-only", description = "Refuse plain HTTP.")
    private boolean httpsOnly;

    @Override
    int run(Terminal terminal) {
        TableSas terms = basis();
        if (partition != null) terms = terms.partitions(partition, partition);
        if (addresses != null) terms = terms.addresses(addresses);
        terminal.println(table().sas(httpsOnly ? terms.httpsOnly() : terms));
        return 0;
    }

    private TableSas basis() {
        if (policy == null) {
            if (permissions == null || expires == null) {
                throw new IllegalArgumentException("Give --permissions and --expires, or --policy");
            }
            return TableSas.of(permissions, expiry(expires));
        }
        TableSas terms = permissions == null
                ? TableSas.ofPolicy(policy)
                : TableSas.ofPolicy(policy).permissions(permissions);
        return expires == null ? terms : terms.expiresAt(expiry(expires));
    }

    private static Instant expiry(String text) {
        Instant time;
        try {
            time = text.matches("(?i)-?P.*") ? Instant.now().plus(Duration.parse(text)) : Instant.parse(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "--expires takes a duration like PT1H or an instant like 2030-01-01T00:00:00Z, not " + text, e);
        }
        if (!time.isAfter(Instant.now())) throw new IllegalArgumentException("--expires " + text + " is in the past");
        return time;
    }
}
