package dev.tablewalk.internal.wire;

import dev.tablewalk.model.TableException;

/**
 * A failure whose message names a Java setting as the way out. The message is kept in parts, so that the command can name
 * its own flag there.
 */
public final class AdvisedException extends TableException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String ending;

    public AdvisedException(String problem, String advice, String ending, Details details) {
        super(problem + "; " + advice + ending, details, null);
        this.problem = problem;
        this.ending = ending;
    }

    public String messageWith(String advice) {
        return problem + "; " + advice + ending;
    }
}
