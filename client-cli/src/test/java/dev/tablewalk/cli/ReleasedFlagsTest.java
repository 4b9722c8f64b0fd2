package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.cli.option.Assignment;
import dev.tablewalk.support.Golden;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Each command line that a release accepted still parses. Nothing is run. */
class ReleasedFlagsTest extends CommandTest {
    /** A line for each command, for each name of each of its flags, and for each value of a flag that lists them. */
    List<String> commandLines() {
        CommandSpec root = parser().getCommandSpec();
        List<String> lines = new ArrayList<>();
        addLines("", root, lines);
        root.subcommands().forEach((name, command) -> addLines(name, command.getCommandSpec(), lines));
        return lines;
    }

    CommandLine parser() {
        return Main.parser(terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()));
    }

    static void addLines(String name, CommandSpec command, List<String> lines) {
        String start = name + " name".repeat(command.positionalParameters().size());
        if (!name.isEmpty()) lines.add(start);
        for (OptionSpec option : command.options()) {
            for (String flag : option.names()) {
                for (String value : values(option)) lines.add((start + " " + flag + " " + value).strip());
            }
        }
    }

    static List<String> values(OptionSpec option) {
        Class<?> type = option.type();
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(value -> value.toString().toLowerCase(Locale.ROOT))
                    .toList();
        }
        if (type == boolean.class) return List.of("");
        if (type == Duration.class || option.paramLabel().equals("AGE")) return List.of("90s");
        if (type == Instant.class) return List.of("2024-02-29");
        if (option.auxiliaryTypes()[0] == Assignment.class) return List.of("A=B");
        if (type == Map.class) return List.of("A=Int32 " + option.longestName() + " B=String");
        if (type == List.class) return List.of("A,B " + option.longestName() + " C");
        if (type == Charset.class) return List.of("Shift_JIS");
        if (type == ZoneId.class) return List.of("Europe/Paris");
        return List.of(type == String.class || type == Path.class ? "text" : "7");
    }

    @Test
    void everyCommandAndFlagIsStillAccepted() throws Exception {
        CommandLine parser = parser();
        for (Path file : Golden.all("command-lines.txt", path -> Files.write(path, commandLines()))) {
            assertThat(Files.readAllLines(file)).isNotEmpty().allSatisfy(line -> {
                List<CommandLine> parsed = parser.parseArgs(line.split(" ")).asCommandLineList();
                // Beside a help flag, the parser lists what it does not know instead of throwing.
                assertThat(parsed).flatMap(CommandLine::getUnmatchedArguments).isEmpty();
            });
        }
    }
}
