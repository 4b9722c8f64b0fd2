package dev.tablewalk.mapper;

import dev.tablewalk.mapper.internal.reflect.OptionalKind;
import dev.tablewalk.mapper.internal.write.FieldChange;
import dev.tablewalk.mapper.internal.write.PatchTarget;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.StaleEntityException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to some fields of one row, which leaves all the others as they are. Immutable: each method returns a changed copy, and
 * nothing is sent before {@link #run()}.
 *
 * <pre>{@code
 * orders.patch(tenant, id).set(STATUS, PAID).remove(COMMENT).ifMatch(etag).run();
 * }</pre>
 */
public final class Patch<T> {
    private final PatchTarget writer;
    private final EntityKey key;
    private final List<FieldChange> changes;
    private final String etag;

    Patch(PatchTarget writer, EntityKey key, List<FieldChange> changes, String etag) {
        this.writer = writer;
        this.key = key;
        this.changes = changes;
        this.etag = etag;
    }

    /**
     * Gives a field a value. Null removes it. The compiler checks the value's type if the field is in a variable; with
     * {@code Field.of} written in place, only {@link #run()} can.
     */
    public <V> Patch<T> set(Field<? extends T, V> field, @Nullable V value) {
        FieldChange change = new FieldChange(field.name(), OptionalKind.unwrap(value));
        return new Patch<>(
                writer, key, Stream.concat(changes.stream(), Stream.of(change)).toList(), etag);
    }

    /** Removes a field's property, so that it reads as null or as its default. */
    public Patch<T> remove(Field<? extends T, ?> field) {
        return set(field, null);
    }

    /** Only if the row still has this ETag. */
    public Patch<T> ifMatch(String etag) {
        if (etag.isBlank()) {
            throw new IllegalArgumentException(
                    "The ETag is empty. Give the one that the row was read with, or leave ifMatch out");
        }

        return new Patch<>(writer, key, changes, etag);
    }

    /**
     * Applies the changes, and returns the row's new ETag. It is one request if it only sets values; it reads the row first to
     * remove one or to set a large one, if it sets an indexed field, or if the class has a kind or copies. In a
     * {@link Transaction} it is sent with the commit, and this returns the ETag that the row was read with.
     *
     * @throws EntityNotFoundException if there is no such row
     * @throws StaleEntityException if the row does not have the ETag given
     */
    public String run() {
        if (changes.isEmpty()) {
            throw new IllegalArgumentException("The patch of row " + key + " changes nothing; set or remove a field");
        }
        return writer.patch(key, changes, etag);
    }
}
