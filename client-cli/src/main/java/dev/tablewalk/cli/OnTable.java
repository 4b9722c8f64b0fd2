package dev.tablewalk.cli;

import dev.tablewalk.Table;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a table. */
abstract class OnTable extends Connected {
    @Parameters(index = "0", paramLabel = "TABLE", description = "The table.")
    private String name = "";

    final Table table() {
        return service().table(name);
    }
}
