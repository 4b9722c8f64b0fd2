package dev.tablewalk.cli.option;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that keeps the Timestamp of a row that is written anew. */
public final class TimestampOptions {
    @Option(
            names = "--keep-timestamp",
            paramLabel = "NAME",
            description = "Store each row's old Timestamp in this property, since the service sets a new one.")
    private @Nullable String name;

    public <J> J apply(J job, BiFunction<J, String, J> setting) {
        return name == null ? job : setting.apply(job, name);
    }
}
