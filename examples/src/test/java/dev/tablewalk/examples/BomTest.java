package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BomTest {
    static List<String> all(String element, Path pom) throws IOException {
        return Pattern.compile("<" + element + ">(.*?)</")
                .matcher(Files.readString(pom))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void itListsEveryLibraryAtTheProjectsVersion() throws IOException {
        Path parent = Project.root().resolve("pom.xml");
        Path bom = Project.root().resolve("bom/pom.xml");
        assertThat(all("version", bom).get(0)).isEqualTo(all("version", parent).get(0));
        List<String> libraries = new ArrayList<>();
        for (String module : all("module", parent)) {
            Path pom = Project.root().resolve(module).resolve("pom.xml");
            if (!pom.equals(bom) && all("not.a.library", pom).isEmpty()) {
                libraries.add(all("artifactId", pom).get(1));
            }
        }
        assertThat(all("artifactId", bom))
                .filteredOn(name -> name.matches("tablewalk-(?!bom).*"))
                .containsExactlyInAnyOrderElementsOf(libraries);
    }
}
