package dev.tablewalk;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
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
}
