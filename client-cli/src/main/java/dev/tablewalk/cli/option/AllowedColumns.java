package dev.tablewalk.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import picocli.CommandLine.Option;

/** The flag by which a destructive command is told that a doubtful column is meant. */
public final class AllowedColumns {
    @Option(
            names = "--allow-column",
            split = ",",
            paramLabel = "NAME",
            description =
                    "This column is meant, even if no row has it, or has it only in another case or with another type.")
    private List<String> names = new ArrayList<>();

    public <J> J apply(J job, BiFunction<J, String, J> allow) {
        J allowing = job;
        for (String name : names) allowing = allow.apply(allowing, name);
        return allowing;
    }
}
