package dev.tablewalk.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.TokenProvider;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Gets bearer tokens by running a program that the user names, so that a long job can outlive a token. The program prints
 * the token alone. Its output is never shown, since it is a secret; what it writes to standard error is.
 */
public final class TokenCommand implements TokenProvider {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final int MAX_OUTPUT_BYTES = 64 * 1024;

    /** For a token that does not tell its expiry. A 401 makes the program run sooner. */
    private static final Duration ASSUMED_LIFE = Duration.ofMinutes(10);

    private static final Pattern EXPIRY = Pattern.compile("\"exp\"\\s*:\\s*(\\d{1,11})");

    /** Its message holds nothing that the program printed. */
    public static final class Failure extends IOException {
        private static final long serialVersionUID = 1L;

        Failure(String problem) {
            super("The token command " + problem);
        }
    }

    private final String command;

    TokenCommand(String command) {
        this.command = command;
    }

    @Override
    public Token fetch(String scope, @Nullable String tenant) throws IOException, InterruptedException {
        ProcessBuilder shell = new ProcessBuilder(
                File.separatorChar == '/' ? List.of("/bin/sh", "-c", command) : List.of("cmd", "/c", command));
        shell.environment().put("TABLEWALK_TOKEN_SCOPE", scope);
        shell.environment().put("TABLEWALK_TOKEN_TENANT", requireNonNullElse(tenant, ""));
        Process process = shell.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            process.getOutputStream().close();
            FutureTask<byte[]> output =
                    new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_OUTPUT_BYTES));
            Thread reader = new Thread(output, "tablewalk-token");
            reader.setDaemon(true);
            reader.start();
            byte[] printed = output.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (printed.length == MAX_OUTPUT_BYTES) throw new Failure("printed far more than a token");
            if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) throw new TimeoutException();
            if (process.exitValue() != 0) throw new Failure("ended with exit code " + process.exitValue());
            return token(new String(printed, UTF_8).strip().replaceFirst("^Bearer ", ""));
        } catch (TimeoutException e) {
            throw new Failure("did not end within a minute");
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    private static Token token(String text) throws Failure {
        try {
            return new Token(text, expiry(text));
        } catch (IllegalArgumentException e) {
            throw new Failure("must print the token alone; with az, add --query accessToken --output tsv");
        }
    }

    /** An Entra token is a JWT, whose second part holds its expiry. */
    private static Instant expiry(String token) {
        String[] parts = token.split("\\.", -1);
        Matcher claim = EXPIRY.matcher(parts.length == 3 ? new String(Base64.decodeBase64(parts[1]), UTF_8) : "");
        return claim.find()
                ? Instant.ofEpochSecond(Long.parseLong(claim.group(1)))
                : Instant.now().plus(ASSUMED_LIFE);
    }
}
