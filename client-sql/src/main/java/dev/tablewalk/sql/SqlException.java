package dev.tablewalk.sql;

import dev.tablewalk.sql.internal.engine.SqlProblem;
import java.util.function.Supplier;

/** A statement cannot be answered: it is wrong, names what is not there, or needs more memory or disk than it has. */
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private SqlException(String message, Throwable cause) {
        super(message, cause);
    }

    static <T> T translating(Supplier<T> action) {
        try {
            return action.get();
        } catch (SqlProblem e) {
            String message = String.valueOf(e.getMessage());
            throw new SqlException(
                    e.isOutOfMemory()
                            ? message.lines().findFirst().orElse("")
                                    + ". Free some disk space for temporary files, or raise maxMemoryBytes"
                            : message,
                    e);
        }
    }
}
