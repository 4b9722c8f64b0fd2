package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.write.WriteAction;

/**
 * One change to one object, for {@link MappedTable#transact}. Each means what the {@link MappedTable} method of the
 * same name does. Immutable.
 */
public final class MappedWrite<T> {

    final WriteAction action;
    final T object;

    private MappedWrite(WriteAction action, T object) {
        this.action = action;
        this.object = requireNonNull(object);
    }

    /** See {@link MappedTable#insert}. */
    public static <T> MappedWrite<T> insert(T object) {
        return new MappedWrite<>(WriteAction.INSERT, object);
    }

    /** See {@link MappedTable#upsert}. */
    public static <T> MappedWrite<T> upsert(T object) {
        return new MappedWrite<>(WriteAction.UPSERT, object);
    }

    /** See {@link MappedTable#upsertMerge}. */
    public static <T> MappedWrite<T> upsertMerge(T object) {
        return new MappedWrite<>(WriteAction.UPSERT_MERGE, object);
    }

    /** See {@link MappedTable#replace}. */
    public static <T> MappedWrite<T> replace(T object) {
        return new MappedWrite<>(WriteAction.REPLACE, object);
    }

    /** See {@link MappedTable#merge}. */
    public static <T> MappedWrite<T> merge(T object) {
        return new MappedWrite<>(WriteAction.MERGE, object);
    }

    /** See {@link MappedTable#overwrite}. */
    public static <T> MappedWrite<T> overwrite(T object) {
        return new MappedWrite<>(WriteAction.OVERWRITE, object);
    }

    /** See {@link MappedTable#delete}. */
    public static <T> MappedWrite<T> delete(T object) {
        return new MappedWrite<>(WriteAction.DELETE, object);
    }

    @Override
    public String toString() {
        return action + " " + object;
    }
}
