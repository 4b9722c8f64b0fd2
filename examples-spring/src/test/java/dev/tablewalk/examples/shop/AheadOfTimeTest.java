package dev.tablewalk.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.TableService;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what Spring Boot's process-aot goal does, and starts the service from the result. */
class AheadOfTimeTest {
    @TempDir
    Path folder;

    void java(String... arguments) throws Exception {
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder.resolve("classes");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath));
        command.addAll(List.of(arguments));
        Path log = folder.resolve("log");
        int exit = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        assertThat(exit).as(Files.readString(log)).isZero();
    }

    List<Path> files(String name) throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve(name))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void theServiceStartsFromItsAheadOfTimeBuild() throws Exception {
        String main = ShopApplication.class.getName();
        java(
                "org.springframework.boot.SpringApplicationAotProcessor",
                main,
                folder + "/sources",
                folder + "/resources",
                folder + "/classes",
                "example",
                "shop");
        Stream<String> options = Stream.of(
                "-proc:none",
                "-nowarn",
                "-d",
                folder + "/classes",
                "-cp",
                System.getProperty("java.class.path") + File.pathSeparator + folder + "/classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                Stream.concat(options, files("sources").stream().map(Path::toString))
                                        .toArray(String[]::new)))
                .isZero();
        StringBuilder hints = new StringBuilder();
        for (Path file : files("resources")) hints.append(Files.readString(file));
        assertThat(hints.toString().contains('"' + Counter.class.getName() + '"'))
                .isTrue();
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            java(
                    "-Dspring.aot.enabled=true",
                    "-Dspring.context.exit=onRefresh",
                    main,
                    "--server.address=127.0.0.1",
                    "--server.port=0",
                    "--tablewalk.connection-string=" + server.connectionString());
            assertThat(TableService.fromConnectionString(server.connectionString())
                            .tables())
                    .contains("orders", "customers", "sessions");
        }
    }
}
