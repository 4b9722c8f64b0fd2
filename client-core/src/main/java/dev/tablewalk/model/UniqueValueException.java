package dev.tablewalk.model;

/** A write would have given a row a unique value that another row has. Nothing was changed. The message does not hold the value. */
public final class UniqueValueException extends TableException {
    private static final long serialVersionUID = 1L;

    private final String field;
    private final EntityKey holder;

    /** With the row that was to be written, the field, and the row that has the value. */
    public UniqueValueException(EntityKey row, String field, EntityKey holder) {
        super(
                "Cannot write row " + row + ": its " + field + " must be unique, and row " + holder + " has the same",
                new Details(409, "UniqueValueTaken", null, 1, row, -1),
                null);
        this.field = field;
        this.holder = holder;
    }

    /** The field's name in its class. Several that are unique together are parted by commas. */
    public String field() {
        return field;
    }

    /** The stored keys of the row that has the value. */
    public EntityKey holder() {
        return holder;
    }
}
