package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.spi.IndexRecord;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The records that say which of a class's indexes can be trusted. */
public final class IndexRecords {
    /** No prefix of a key holds it, and the kind comes last. */
    private static final String SEPARATOR = "/";

    private IndexRecords() {}

    public static IndexRecord of(ClassMapping mapping, CopyMapping copy) {
        return IndexRecord.of(
                String.join(SEPARATOR, mapping.scope()),
                copy.recipe().name(),
                "copy " + copy.recipe(),
                IndexRecord.State.READY);
    }

    /** Those of all that a schema declares, as they are once built. */
    public static List<IndexRecord> declaredBy(SchemaMapping<?> schema) {
        return schema.mappings().stream().flatMap(IndexRecords::declaredBy).toList();
    }

    private static Stream<IndexRecord> declaredBy(ClassMapping mapping) {
        return mapping.copies().values().stream().map(copy -> of(mapping, copy));
    }

    public static boolean isReady(IndexRecord declared, List<IndexRecord> stored) {
        return stored.stream().anyMatch(record -> record.defines(declared) && record.is(IndexRecord.State.READY));
    }

    /** Whether the class may write rows that the index covers. */
    public static boolean concerns(IndexRecord record, ClassMapping mapping) {
        List<String> theirs = List.of(record.scope().split(SEPARATOR, 3));
        List<String> ours = mapping.scope();
        return IntStream.range(0, theirs.size())
                .allMatch(i -> theirs.get(i).isEmpty()
                        || ours.get(i).isEmpty()
                        || theirs.get(i).equals(ours.get(i)));
    }

    /** Whether the class may write such rows without their entries. */
    public static boolean isNeglected(IndexRecord record, ClassMapping mapping) {
        return concerns(record, mapping)
                && declaredBy(mapping)
                        .noneMatch(own -> own.name().equals(record.name())
                                && own.definition().equals(record.definition()));
    }
}
