package dev.tablewalk.cli;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture cli = new Architecture("dev.tablewalk.cli", Main.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        cli.assertLayers(".terminal", ".inspect", ".option", ".command", "");
    }

    /** Whatever a command does to a table or a file, a Java program can do too. */
    @Test
    void itUsesPublicApiAndAFewHelpersForWording() {
        cli.assertUsesOnly(
                Architecture.SHARED_CORE
                        + "|dev\\.tablewalk\\.(transfer|testkit)\\.[A-Z].*|.*\\.(Display|CsvPrinter|ConnectionString|AdvisedException|ErrorCodes)");
    }
}
