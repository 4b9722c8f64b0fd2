package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.wire.BatchPart;

/** What a buffered write counts toward a bulk writer's limit. */
final class WriteWeight {
    /** The heap may need this many times the limit. */
    private static final double HEAP_FACTOR = 2.5;

    private static final int ENTITY_OVERHEAD = 300;

    /** The objects for a property's name and for its boxed value. */
    private static final int PROPERTY_OVERHEAD = 72;

    private WriteWeight() {}

    static int of(WriteGroup group) {
        int weight = 0;
        for (BatchPart part : group.parts()) weight += of(part);
        return weight;
    }

    /** Its encoded size; or more, for a row of many small properties, whose objects outweigh their text. */
    private static int of(BatchPart part) {
        // The entity's names and values are all in the encoded text, so they take about as much again.
        long heap = 2L * part.size()
                + ENTITY_OVERHEAD
                + (long) PROPERTY_OVERHEAD * part.write().entity().names().size();
        return (int) Math.max(part.size(), heap / HEAP_FACTOR);
    }
}
