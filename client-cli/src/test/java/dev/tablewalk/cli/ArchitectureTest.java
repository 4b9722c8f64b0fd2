package dev.tablewalk.cli;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture cli = new Architecture("dev.tablewalk.cli", Main.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        cli.assertLayers(".terminal", ".inspect", ".option", ".command", "");
    }

    /** The jobs are reached through their public API alone, so a Java program can do what these commands do. */
    @Test
    void itUsesPublicApiAlone() {
        cli.assertUsesOnly(Architecture.PUBLIC_CORE + "|dev\\.tablewalk\\.(transfer|sql|testkit)\\.[A-Z].*");
    }
}
