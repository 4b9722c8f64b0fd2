package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

/**
 * One change to one object, for {@link MappedTable#transact}. Each means what the {@link MappedTable} method of the
 * same name does. Immutable.
 */
public final class MappedWrite<T> {
    enum Action {
        INSERT,
        UPSERT,
        UPSERT_MERGE,
        REPLACE,
        MERGE,
        OVERWRITE,
        DELETE
    }

    final Action action;
    final T object;

    private MappedWrite(Action action, T object) {
        this.action = action;
        this.object = requireNonNull(object);
    }

    /** See {@link MappedTable#insert}. */
    public static <T> MappedWrite<T> insert(T object) {
        return new MappedWrite<>(Action.INSERT, object);
    }

    /** See {@link MappedTable#upsert}. */
    public static <T> MappedWrite<T> upsert(T object) {
        return new MappedWrite<>(Action.UPSERT, object);
    }

    /** See {@link MappedTable#upsertMerge}. */
    public static <T> MappedWrite<T> upsertMerge(T object) {
        return new MappedWrite<>(Action.UPSERT_MERGE, object);
    }

    /** See {@link MappedTable#replace}. */
    public static <T> MappedWrite<T> replace(T object) {
        return new MappedWrite<>(Action.REPLACE, object);
    }

    /** See {@link MappedTable#merge}. */
    public static <T> MappedWrite<T> merge(T object) {
        return new MappedWrite<>(Action.MERGE, object);
    }

    /** See {@link MappedTable#overwrite}. */
    public static <T> MappedWrite<T> overwrite(T object) {
        return new MappedWrite<>(Action.OVERWRITE, object);
    }

    /** See {@link MappedTable#delete}. */
    public static <T> MappedWrite<T> delete(T object) {
        return new MappedWrite<>(Action.DELETE, object);
    }

    @Override
    public String toString() {
        return action + " " + object;
    }
}
