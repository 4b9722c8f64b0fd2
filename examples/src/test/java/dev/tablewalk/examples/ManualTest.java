package dev.tablewalk.examples;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true to the code. With -Dmanual.update=true it rewrites the snippets instead of failing. */
class ManualTest {
    static final Pattern BLOCK = Pattern.compile("(?:<!-- snippet: ([\\w ]+) -->\n)?```java\n(.*?)```", Pattern.DOTALL);

    static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> path.toString().endsWith(ending)).toList();
        }
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of(Project.root().resolve("README.md"), Project.root().resolve("CHANGELOG.md")),
                files(Project.root().resolve("docs"), ".md").stream());
    }

    static Map<String, String> snippets() throws IOException {
        Map<String, String> snippets = new HashMap<>();
        for (Path source : files(Project.root(), ".java")) {
            Pattern.compile("^ *// snippet: (\\w+)\n(.*?)\n *// end$", Pattern.DOTALL | Pattern.MULTILINE)
                    .matcher(Files.readString(source))
                    .results()
                    .forEach(match -> assertThat(
                                    snippets.put(match.group(1), match.group(2).stripIndent() + "\n"))
                            .as("another snippet called " + match.group(1))
                            .isNull());
        }
        return snippets;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void allJavaComesFromCompiledExamples(Path page) throws IOException {
        Map<String, String> snippets = snippets();
        String text = Files.readString(page);
        String expected = BLOCK.matcher(text).replaceAll(block -> {
            assertThat(block.group(1))
                    .as("the snippet marker before a Java block")
                    .isNotNull();
            String code = Stream.of(block.group(1).split(" "))
                    .map(name -> requireNonNull(snippets.get(name), name))
                    .collect(Collectors.joining("\n"));
            return Matcher.quoteReplacement("<!-- snippet: " + block.group(1) + " -->\n```java\n" + code + "```");
        });
        if (Boolean.getBoolean("manual.update")) Files.writeString(page, expected);
        assertThat(Files.readString(page)).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (MatchResult link : Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)")
                .matcher(Files.readString(page))
                .results()
                .toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(link.group()).contains(link.group(2));
            }
        }
    }

    static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
