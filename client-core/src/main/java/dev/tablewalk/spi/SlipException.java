package dev.tablewalk.spi;

import dev.tablewalk.internal.text.Text;

/** An argument of a destructive job is most likely a mistake. The message ends with the Java method that says otherwise. */
public final class SlipException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String problem;

    SlipException(String column, String problem) {
        super(problem + " If you mean it, say allowColumn(" + Text.quote(column) + ")");
        this.problem = problem;
    }

    /** Whole sentences, without the way on. */
    public String problem() {
        return problem;
    }
}
