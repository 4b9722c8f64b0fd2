package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Draws two versions of a class, lets them take turns on one table, and compares all that either reads with a plain map. */
class RollingDeployTest extends MappedFixture {
    static final List<String> FEATURES = List.of(
            "byOwner", "byRank", "renamed", "large", "wide", "extra", "open", "stamped", "kind", "takesUnmarked");
    static final int PAIRS = Integer.getInteger("deploy.pairs", 60);
    static final String LONG_TEXT = "long".repeat(10_000);

    record Version(Set<String> features, BiFunction<String, Map<String, Object>, Object> calls, boolean released) {
        boolean has(String feature) {
            return features.contains(feature);
        }

        List<String> fields() {
            return has("extra")
                    ? List.of("owner", "note", "body", "rank", "extra")
                    : List.of("owner", "note", "body", "rank");
        }
    }

    final Map<String, Map<String, Object>> model = new TreeMap<>();
    final List<String> story = new ArrayList<>();
    Random random;
    List<Version> versions;
    int calls;
    int refusals;

    @Test
    void neitherVersionHidesOrErasesWhatTheOtherWrote() throws Exception {
        for (int seed = 0; seed < PAIRS; seed++) deploy(seed, null);
        assertThat(refusals).as("of %d calls", calls).isBetween(1, calls / 8);
    }

    /** The API check builds that release, and runs this. */
    @Test
    @EnabledIfSystemProperty(named = "released.jars", matches = ".+")
    void theOlderVersionMayRunOnRelease110() throws Exception {
        List<URL> places = new ArrayList<>(
                List.of(ClassVersion.class.getProtectionDomain().getCodeSource().getLocation()));
        for (String jar : List.of("tablewalk-core.jar", "tablewalk-mapper.jar")) {
            places.add(Path.of(System.getProperty("released.jars"), jar).toUri().toURL());
        }
        ClassLoader libraries = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("dev.tablewalk.")) throw new ClassNotFoundException(name);
                return super.loadClass(name, resolve);
            }
        };
        try (URLClassLoader released = new URLClassLoader(places.toArray(URL[]::new), libraries)) {
            assertThatThrownBy(() -> released.loadClass(Indexes.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            for (int seed = 0; seed < PAIRS; seed++) deploy(seed, released);
        }
        assertThat(refusals).as("of %d calls", calls).isLessThan(calls / 4);
    }

    void deploy(int seed, ClassLoader released) throws Exception {
        random = new Random(seed * 7919L);
        model.clear();
        story.clear();
        Set<String> older = new TreeSet<>();
        FEATURES.stream().filter(feature -> random.nextInt(3) == 0).forEach(older::add);
        Set<String> newer = new TreeSet<>(older);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            String feature = FEATURES.get(random.nextInt(FEATURES.size()));
            // A rename is never taken back; the older version plays the class without it.
            if (feature.equals("renamed") || !newer.remove(feature)) newer.add(feature);
        }
        if (released != null) {
            // The guide lists what that release does with these.
            older.removeAll(Set.of("open", "takesUnmarked"));
            if (older.contains("kind")) newer.add("kind");
        }
        Version first = version(seed, older, released);
        Version second = version(seed, newer, null);
        versions = List.of(first, second);
        story.add("seed " + seed + ": " + older + " then " + newer);

        call(first, "start", Map.of());
        for (int i = 0; i < 6; i++) write(first);
        if (released == null && random.nextBoolean()) call(first, "build", Map.of());
        call(second, "start", Map.of());
        for (int i = 0; i < 20; i++) {
            write(versions.get(random.nextInt(2)));
            read(versions.get(random.nextInt(2)));
        }
        call(second, "build", Map.of());
        for (int i = 0; i < 3; i++) {
            write(second);
            read(second);
        }
    }

    @SuppressWarnings("unchecked")
    Version version(int seed, Set<String> features, ClassLoader released) throws Exception {
        Class<?> type = released == null ? ClassVersion.class : released.loadClass(ClassVersion.class.getName());
        Object calls = type.getConstructors()[0].newInstance(server.connectionString(), "deploy" + seed, features);
        return new Version(features, (BiFunction<String, Map<String, Object>, Object>) calls, released != null);
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Object value(Version version, String field) {
        if (field.equals("rank")) {
            return version.has("wide") && random.nextInt(25) == 0 ? 1L << 40 : (long) random.nextInt(3);
        }
        return field.equals("body") && version.has("large") && random.nextInt(12) == 0
                ? LONG_TEXT
                : field + random.nextInt(3);
    }

    void write(Version version) {
        String id = "r" + random.nextInt(4);
        Map<String, Object> before = model.get(id);
        String operation = before == null
                ? any(List.of("insert", "upsert", "upsertMerge", "bulk"))
                : any(List.of(
                        "upsert",
                        "upsertMerge",
                        "bulk",
                        "update",
                        "updateAll",
                        "replace",
                        "patch",
                        "patch",
                        "delete",
                        "deleteIfExists"));
        boolean whole = List.of("insert", "upsert", "bulk").contains(operation);
        Map<String, Object> changes = new HashMap<>();
        for (String field : whole ? version.fields() : List.of(any(version.fields()))) {
            // When that release removes a former name, it looks just as when it moves the value to the new one.
            boolean mayRemove = !operation.equals("upsertMerge") && !(version.released && field.equals("note"));
            changes.put(field, mayRemove && random.nextInt(6) == 0 ? null : value(version, field));
        }
        Map<String, Object> given = new HashMap<>(changes);
        given.putAll(Map.of("p", "p", "id", id));
        if (call(version, operation, given) == null) return;
        if (operation.startsWith("delete")) {
            model.remove(id);
        } else {
            model.computeIfAbsent(id, unused -> new HashMap<>()).putAll(changes);
        }
    }

    @SuppressWarnings("unchecked")
    void read(Version version) {
        // That release counts copies, and its lookups go by the copies alone.
        Object count = version.released ? null : call(version, "count", Map.of());
        if (count != null) assertThat(count).as(() -> String.join("\n", story)).isEqualTo((long) model.size());

        String field = any(List.of("owner", "rank", "note"));
        String copy = field.equals("owner") ? "byOwner" : field.equals("rank") ? "byRank" : "";
        Map<String, Object> wanted = Map.of(field, value(version, field));
        for (Map<String, Object> filter : List.of(Map.<String, Object>of(), wanted)) {
            Object rows =
                    call(version, !filter.isEmpty() && version.has(copy) && !version.released ? copy : "query", filter);
            if (rows == null) continue;
            List<String> expected = model.entrySet().stream()
                    .filter(row -> row.getValue().entrySet().containsAll(filter.entrySet()))
                    .map(row -> describe(version, row.getKey(), row.getValue()))
                    .toList();
            assertThat(((List<Map<String, Object>>) rows).stream().map(row -> describe(version, row.get("id"), row)))
                    .as(() -> String.join("\n", story))
                    .containsExactlyElementsOf(expected);
        }
    }

    static String describe(Version version, Object id, Map<String, Object> row) {
        return (id + " " + version.fields().stream().map(row::get).toList()).replace(LONG_TEXT, "LONG");
    }

    /** Null if the call was refused for a reason that this pair of versions gives. */
    Object call(Version version, String operation, Map<String, Object> given) {
        story.add((version.equals(versions.get(0)) ? "older " : "newer ") + operation + " "
                + given.toString().replace(LONG_TEXT, "LONG"));
        calls++;
        try {
            return version.calls.apply(operation, given);
        } catch (RuntimeException e) {
            String message = String.valueOf(e.getMessage());
            if (reasons(version).noneMatch(message::contains)) throw new AssertionError(String.join("\n", story), e);
            story.add("refused: " + message);
            refusals++;
            return null;
        }
    }

    Stream<String> reasons(Version version) {
        Version other = versions.get(version.equals(versions.get(0)) ? 1 : 0);
        Stream.Builder<String> reasons = Stream.builder();
        if (version.has("kind") && !version.has("takesUnmarked") && !other.has("kind")) reasons.add("unmarked = OWN");
        if (other.has("large") && !version.has("large")) {
            reasons.add(version.released ? "Body holds Edm.Int32" : "give the field @Large");
        }
        if (other.has("wide") && !version.has("wide")) {
            reasons.add(version.released ? "Rank holds Edm.Int64" : "widen the field");
        }
        if (other.has("byRank") && !other.has("wide") && version.has("wide")) reasons.add("does not fit an int");
        if (version.released) reasons.add("has copies, which");
        if (other.released) reasons.add("does not say how that is keyed");
        return reasons.build();
    }
}
