package dev.tablewalk.sql.internal.engine;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A statement cannot be answered. The message is for the user. */
public final class SqlProblem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SqlProblem(String message) {
        super(message);
    }

    public SqlProblem(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static SqlProblem of(SQLException e) {
        String message = String.valueOf(e.getMessage())
                .replaceFirst("(?s)^Invalid Input Error: Attempting to execute an unsuccessful.*?\\nError: ", "");
        return new SqlProblem(message, e);
    }

    public boolean isOutOfMemory() {
        return String.valueOf(getMessage()).contains("Out of Memory Error");
    }
}
