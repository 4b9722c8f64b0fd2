package dev.tablewalk.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.cli.option.BackupTimeOptions;
import dev.tablewalk.cli.option.KeyText;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.sql.Sql;
import dev.tablewalk.sql.SqlException;
import dev.tablewalk.sql.SqlResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description =
                "Answers a SELECT over the account's tables, or over backups. It reads all rows that its conditions on the keys leave.",
        footer = {"%nExample:", "  tablewalk sql \"select Author, count(*) from books group by 1 order by 2 desc\""})
final class SqlCommand extends AccountCommand {
    @Parameters(
            index = "0",
            paramLabel = "SELECT",
            description = "The statement, in DuckDB's dialect. A dash is standard input.")
    private String statement = "";

    @Option(
            names = "--param",
            paramLabel = "TEXT",
            description =
                    "The value of the next ? in the statement. It may use a key's codecs, like '{now-1h:instant}'.")
    private List<String> parameters = new ArrayList<>();

    @Option(names = "--explain", description = "Only show the key ranges and columns that would be read.")
    private boolean explain;

    @Option(
            names = "--backup",
            paramLabel = "DIR",
            description = "Read the backups in this folder. It needs no account.")
    private @Nullable Path backups;

    @Mixin
    private BackupTimeOptions time = new BackupTimeOptions();

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            description =
                    "The memory for the statement, like 2GB. Past it, rows go to temporary files. Default: 512MB.")
    private @Nullable String memory;

    @Mixin
    private AnswerPrinter printer = new AnswerPrinter();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) throws IOException {
        if (time.isGiven() && backups == null) {
            throw new IllegalArgumentException("--as-of goes with --backup; a table keeps no history");
        }
        printer.layout();
        String text = statement.equals("-") ? fromInput(terminal) : statement;
        Object[] values = parameters.stream().map(SqlCommand::value).toArray();
        try (CommandListener listener = new CommandListener(terminal, "sql")) {
            Sql sql = throughput
                    .apply(backups == null ? Sql.over(service()) : Sql.overBackups(backups, time.time()))
                    .listener(listener)
                    .cancelWhen(terminal::stopRequested);
            if (memory != null) sql = sql.maxMemoryBytes(bytes(memory));
            if (explain) {
                sql.explain(text, values).lines().map(Words::printable).forEach(terminal::println);
                return 0;
            }
            try (SqlResult answer = sql.query(text, values)) {
                listener.endStep();
                terminal.windDownOnStop(false);
                printer.print(answer, terminal);
            }
            return 0;
        } catch (SqlException e) {
            String message = String.valueOf(e.getMessage())
                    .replace("maxMemoryBytes", "--max-memory")
                    .strip()
                    .replaceAll("\\s*\n\\s*", " ");
            throw new IllegalArgumentException(message, e);
        }
    }

    /** Text takes the type of what it is compared with, and beside an integer a fraction would be rounded. */
    private static Object value(String text) {
        return text.matches("-?(\\d*\\.\\d+|\\d+(\\.\\d+)?[eE]-\\d)") ? new BigDecimal(text) : new KeyText(text).key();
    }

    private static String fromInput(Terminal terminal) throws IOException {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(terminal.in().readAllBytes()))
                    .toString()
                    .replaceFirst("^\ufeff", "");
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The statement on standard input is not UTF-8; save it so", e);
        }
    }

    private static long bytes(String size) {
        Matcher parts = Pattern.compile("(?i)(\\d{1,6}) ?([MG])(i?B)?").matcher(size.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("--max-memory " + Words.quote(size) + " is no size like 512MB or 2GB");
        }
        return Long.parseLong(parts.group(1)) << (parts.group(2).equalsIgnoreCase("M") ? 20 : 30);
    }
}
