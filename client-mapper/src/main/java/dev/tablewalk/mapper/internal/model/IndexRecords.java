package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.spi.IndexRecord;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The records that say which of a class's indexes and copies can be trusted. */
public final class IndexRecords {
    /** No prefix of a key holds it, and the kind comes last. */
    private static final String SEPARATOR = "/";

    private static final String COPY = "copy ";

    private IndexRecords() {}

    /** A row that exists says how its copies are keyed, so only a new row can lack one. */
    public static IndexRecord of(ClassMapping mapping, CopyMapping copy) {
        return IndexRecord.of(
                scopeOf(mapping),
                copy.recipe().name(),
                COPY + copy.recipe(),
                withKind(mapping, List.of(IndexRecord.ANY_NEW_ROW)));
    }

    public static IndexRecord of(ClassMapping mapping, IndexMapping index) {
        return IndexRecord.of(scopeOf(mapping), index.name(), index.definition(), withKind(mapping, index.columns()));
    }

    /** A row that is given the class's mark becomes one of its rows. */
    private static List<String> withKind(ClassMapping mapping, List<String> columns) {
        return Stream.concat(
                        columns.stream(), Stream.ofNullable(mapping.kind()).map(SchemaSpec.Discriminator::property))
                .toList();
    }

    private static String scopeOf(ClassMapping mapping) {
        return String.join(SEPARATOR, mapping.scope());
    }

    public static boolean isOfCopy(IndexRecord record) {
        return record.definition().startsWith(COPY);
    }

    public static List<IndexRecord> declaredBy(SchemaMapping<?> schema) {
        return schema.mappings().stream().flatMap(IndexRecords::declaredBy).toList();
    }

    private static Stream<IndexRecord> declaredBy(ClassMapping mapping) {
        return Stream.concat(
                mapping.copies().values().stream().map(copy -> of(mapping, copy)),
                mapping.indexes().stream().map(index -> of(mapping, index)));
    }

    /** A record of a wider scope serves too, so that an index stays ready when its class gains a kind. */
    public static boolean isReady(IndexRecord declared, List<IndexRecord> stored) {
        return stored.stream()
                .anyMatch(record -> record.is(IndexRecord.State.READY)
                        && record.definition().equals(declared.definition())
                        && covers(record, declared)
                        && allParts(
                                record.scope(),
                                declared.scope(),
                                (theirs, ours) -> theirs.isEmpty() || theirs.equals(ours)));
    }

    /** An index that was built before its field got a former name lacks the rows that have only that one. */
    private static boolean covers(IndexRecord stored, IndexRecord declared) {
        return declared.columns().stream().noneMatch(RenamedSlot::isMark)
                || stored.columns().containsAll(declared.columns());
    }

    /** Whether the class may write rows that the index covers. */
    public static boolean concerns(IndexRecord record, ClassMapping mapping) {
        return allParts(
                record.scope(),
                scopeOf(mapping),
                (theirs, ours) -> theirs.isEmpty() || ours.isEmpty() || theirs.equals(ours));
    }

    public static boolean concerns(IndexRecord record, SchemaMapping<?> schema) {
        return schema.mappings().stream().anyMatch(mapping -> concerns(record, mapping));
    }

    private static boolean allParts(String one, String other, BiPredicate<String, String> test) {
        String[] first = one.split(SEPARATOR, 3);
        String[] second = other.split(SEPARATOR, 3);
        return IntStream.range(0, Math.min(first.length, second.length)).allMatch(i -> test.test(first[i], second[i]));
    }

    /** Whether the class may leave such a row without its entry. */
    public static boolean isNeglected(IndexRecord record, ClassMapping mapping, boolean byAddingRows) {
        OpenColumns open = mapping.fields().openColumns();
        Predicate<String> written = name -> name.equals(IndexRecord.ANY_NEW_ROW)
                ? byAddingRows
                : open != null || mapping.fields().names(name);
        return concerns(record, mapping)
                && record.columns().stream().anyMatch(written)
                && declaredBy(mapping).noneMatch(own -> own.definition().equals(record.definition()));
    }
}
