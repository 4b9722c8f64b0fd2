package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Jvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's module, compiled and run on the module path without jackson-databind. */
class ModulePathTest {
    @TempDir
    Path folder;

    @Test
    void anOpenPackageWorksAndAClosedOneSaysWhatToAdd() throws Exception {
        assertThat(run("opens app to dev.tablewalk.mapper;"))
                .contains("Book[shelf=s, id=7]", "@Json needs jackson-databind");
        assertThat(run("")).contains("add \"opens app to dev.tablewalk.mapper;\" to module app");
    }

    private String run(String opens) throws Exception {
        Path module = Files.writeString(
                folder.resolve("module-info.java"),
                "module app { requires dev.tablewalk.mapper; requires dev.tablewalk.testkit; " + opens + " }");
        Path main = Files.writeString(folder.resolve("Main.java"), """
                package app;
                import dev.tablewalk.TableService;
                import dev.tablewalk.mapper.*;
                public class Main {
                  record Book(@PartitionKey String shelf, @RowKey(width = 7) long id) {}
                  record Tagged(@PartitionKey String p, @RowKey String r, @Json int[] tags) {}
                  public static void main(String[] args) {
                    var server = dev.tablewalk.testkit.EmbeddedTableService.start();
                    var books = MappedTable.of(TableService.fromConnectionString(server.connectionString()).table("books"), Book.class);
                    books.table().create();
                    books.insert(new Book("s", 7));
                    books.query().where(Field.of(Book::id).eq(7L)).forEach(System.out::println);
                    EntitySchema.of(Tagged.class);
                  }
                }""");
        String path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(
                        entry -> entry.matches(
                                ".*(client-\\w+.target.(classes|tablewalk)|okhttp|okio|kotlin-stdlib|jackson-core|commons-codec|geantyref|jspecify).*"))
                .collect(Collectors.joining(File.pathSeparator));
        String classes = folder.resolve("out").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-p", path, "-d", classes, module.toString(), main.toString()))
                .isZero();
        Jvm.Result result = Jvm.run(
                new ProcessBuilder(Jvm.launcher(), "-p", path + File.pathSeparator + classes, "-m", "app/app.Main"));
        return result.out() + result.err();
    }
}
