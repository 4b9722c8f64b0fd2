package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    static final List<String> ORDER = Stream.of(
                    ".internal.text",
                    ".keys",
                    ".model",
                    ".http",
                    ".admin",
                    ".internal.wire",
                    ".internal.transport",
                    ".internal.split",
                    "")
            .map(name -> "dev.tablewalk" + name)
            .toList();

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        JavaClasses core = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPath("target/classes");
        ArchRuleDefinition.classes()
                .that()
                .doNotHaveSimpleName("module-info")
                .should()
                .resideInAnyPackage(ORDER.toArray(String[]::new))
                .check(core);
        for (int i = 0; i < ORDER.size() - 1; i++) {
            ArchRuleDefinition.noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
                    .allowEmptyShould(true)
                    .check(core);
        }
    }

    @Test
    void theCoreStaysWithinEightJarsAndFiveMegabytes() throws IOException {
        List<File> jars = Stream.of(
                        Files.readString(Path.of("target/runtime.classpath")).split(File.pathSeparator))
                .map(File::new)
                .toList();
        try (Stream<Path> own = Files.walk(Path.of("target/classes"))) {
            assertThat(jars.size() + 1).isBetween(4, 8);
            assertThat(Stream.concat(jars.stream(), own.map(Path::toFile).filter(File::isFile))
                            .mapToLong(File::length)
                            .sum())
                    .isLessThan(5_000_000);
        }
    }
}
