package dev.tablewalk.cli.option;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.terminal.Terminal;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which account a command is to change, for when the environment names two. */
public final class AccountChoice {
    /** The two accounts that the environment can name. */
    public enum Side {
        SOURCE,
        TARGET
    }

    @Option(
            names = "--account",
            paramLabel = "WHICH",
            order = 88,
            description =
                    "source or target. Needed while " + AccountOptions.TARGET_VARIABLE + " names a second account.")
    private @Nullable Side side;

    /** {@code target} is a second account that was given by a flag, if the command has one. */
    public TableService connect(AccountOptions account, @Nullable String target, Terminal terminal) {
        boolean hasSecond = terminal.environment().containsKey(AccountOptions.TARGET_VARIABLE);
        if (side == Side.SOURCE && target != null) throw conflictWith("--target-connection-string");
        if (side == Side.TARGET && target == null && account.isGivenByFlag()) {
            throw conflictWith("--connection-string");
        }
        if (side == Side.TARGET && target == null && !hasSecond) {
            throw new IllegalArgumentException(
                    "--account target needs " + AccountOptions.TARGET_VARIABLE + ", which is not set");
        }
        if (side == Side.SOURCE) return account.connect(terminal);
        if (side == Side.TARGET || target != null) return account.connectTarget(target, terminal);
        TableService first = account.connect(terminal);
        if (account.isGivenByFlag() || !hasSecond) return first;
        try (TableService second = account.connectTarget(null, terminal)) {
            URI one = AccountOptions.addressOf(first);
            URI other = AccountOptions.addressOf(second);
            if (AccountOptions.areSame(first, second)) return first;
            throw new IllegalArgumentException(
                    "The environment names two accounts, and nothing was changed in either. Give --account source for "
                            + one + " (" + AccountOptions.VARIABLE + "), or --account target for " + other + " ("
                            + AccountOptions.TARGET_VARIABLE + ")");
        }
    }

    private static IllegalArgumentException conflictWith(String flag) {
        return new IllegalArgumentException(
                "--account and " + flag + " choose different accounts. Leave out one of them");
    }
}
