package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Architecture;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchitectureTest {
    final Architecture core = new Architecture("dev.tablewalk", Table.class);

    /** The facades come last, so no engine can reach back into one. */
    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        core.assertLayers(
                ".internal.text",
                ".internal.limits",
                ".keys",
                ".model",
                ".http",
                ".admin",
                ".internal.wire",
                ".internal.concurrent",
                ".spi",
                ".internal.pace",
                ".internal.auth",
                ".internal.transport",
                ".internal.filter",
                ".internal.split",
                ".internal.query",
                ".internal.scan",
                ".internal.write",
                ".internal.bulk",
                ".internal.rewrite",
                "");
    }

    @Test
    void timeAndThreadsComeFromThePlatformAlone() {
        String sources =
                "java.lang.System.(nanoTime|currentTimeMillis).*|java.time.\\w+.(now|system\\w*)\\(.*|.*\\.(Thread|TimeUnit)\\.sleep.*"
                        + "|java.lang.Thread.<init>.*|.*\\.(Executors|ThreadPoolExecutor)\\..*|.*\\.CompletableFuture\\.(\\w+Async|delayedExecutor).*";
        assertThat(core.classes().stream()
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .filter(access -> access.getTarget().getFullName().matches(sources))
                        .map(access -> access.getOriginOwner().getSimpleName()))
                .containsOnly("Platform");
    }

    @Test
    void theFacadesAreImmutable() {
        core.assertFinalFields(TableService.class, Table.class, Query.class, Scan.class, BulkWriter.class);
    }

    @Test
    void theCoreStaysWithinEightJarsAndFiveMegabytes(@TempDir Path folder) throws IOException {
        List<File> jars = Stream.of(
                        Files.readString(Path.of("target/runtime.classpath")).split(File.pathSeparator))
                .map(File::new)
                .toList();
        // The build makes the core's jar only after the tests.
        File own = folder.resolve("core.jar").toFile();
        int exit = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", own.toString(), "-C", "target/classes", ".");
        assertThat(exit).isZero();
        assertThat(jars.size() + 1).isBetween(4, 8);
        assertThat(own.length() + jars.stream().mapToLong(File::length).sum()).isLessThan(5_000_000);
    }

    /** The locks on files belong to the process, so the list of them must too. */
    @Test
    void nothingIsKeptOutsideObjects() {
        core.assertNoStaticState("FileGuard.HELD");
    }
}
