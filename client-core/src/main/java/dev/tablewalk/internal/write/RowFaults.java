package dev.tablewalk.internal.write;

import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a failure that concerns one row from one that every later write would meet too. */
public final class RowFaults {
    private RowFaults() {}

    /** How the last attempt failed. That is the failure itself, or the cause of an unknown outcome, which may have none. */
    public static @Nullable Throwable lastFailure(TableException failure) {
        return failure instanceof OutcomeUnknownException ? failure.getCause() : failure;
    }

    /** For an unknown outcome, this goes by the last attempt. */
    public static boolean blamesARow(TableException failure) {
        TableException last = lastFailure(failure) instanceof TableException cause ? cause : failure;
        return !blamesTheTable(last)
                && (Set.of(400, 404, 409, 412, 413).contains(last.status())
                        || (last.status() == 403 && last.writeIndex().isPresent()));
    }

    public static boolean blamesTheTable(TableException failure) {
        return failure instanceof TableNotFoundException || failure instanceof TableBeingDeletedException;
    }

    public static TableException notSent(String why, @Nullable Throwable cause) {
        return new TableException(
                "The write was not sent: " + why, new TableException.Details(0, ErrorCodes.NOT_SENT), cause);
    }

    /** Whether the service refused a write because of the row that it met, or did not meet. */
    public static boolean isConflict(@Nullable Throwable failure) {
        return failure instanceof StaleEntityException
                || failure instanceof EntityExistsException
                || failure instanceof EntityNotFoundException;
    }
}
