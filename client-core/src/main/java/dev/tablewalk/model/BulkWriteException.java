package dev.tablewalk.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/** Some of a bulk writer's rows were not written, or may not have been. All other rows that it took were written. */
public final class BulkWriteException extends TableException {
    private static final long serialVersionUID = 1L;

    private final transient List<WriteFailure> failures;

    /** With at least one failure. */
    public BulkWriteException(List<WriteFailure> failures) {
        super(
                failures.size() + (failures.size() == 1 ? " write" : " writes") + " failed. The first: "
                        + failures.get(0),
                new Details(failures.get(0).cause().status(), "BulkWriteFailed"),
                failures.get(0).cause());
        this.failures = List.copyOf(failures);
    }

    /** Each write that failed, with its cause. */
    public List<WriteFailure> failures() {
        return requireNonNullElse(failures, List.of());
    }
}
