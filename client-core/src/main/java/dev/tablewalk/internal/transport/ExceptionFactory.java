package dev.tablewalk.internal.transport;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.auth.Secrets;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableExistsException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.TableTimeoutException;
import dev.tablewalk.model.ThrottledException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns an operation's last failure into the exception that tells the truth about it. */
final class ExceptionFactory {
    /** The service allows fifteen minutes; the rest is for the time on the way. */
    private static final Duration SUSPECT_SKEW = Duration.ofMinutes(14);

    private static final String SMALLER_REPLIES = "lower the query's pageSize, or raise the builder's maxReplyBytes";

    private ExceptionFactory() {}

    /** {@code doubtful} says that this or an earlier attempt may have been applied. */
    static TableException of(HttpAttempt attempt, AttemptFailure failure, String whyStopped, boolean doubtful) {
        Operation operation = attempt.operation;
        List<EntityKey> keys = operation.keys();
        int index = !operation.isBatch() || !RetryRules.isRefusal(failure)
                ? -1
                : keys.size() == 1 ? 0 : failure.writeIndex < keys.size() ? failure.writeIndex : -1;
        EntityKey key = index >= 0 ? keys.get(index) : keys.size() == 1 ? keys.get(0) : null;
        String subject = operation.name()
                + (index >= 0 ? " at write " + index : "")
                + (key == null ? "" : " of row " + key)
                + (operation.table().isEmpty() ? "" : (key == null ? " on" : " in") + " table " + operation.table());
        String problem = describe(attempt, failure);
        String ending = whyStopped + " (" + attempt.number
                + (attempt.number == 1 ? " attempt" : " attempts")
                + (attempt.requestId() == null ? "" : ", request id " + attempt.requestId()) + ")";
        TableException.Details details = new TableException.Details(
                failure.status, failure.code, attempt.requestId(), attempt.number, key, index);
        boolean tooLarge = failure.code.equals(ErrorCodes.REPLY_TOO_LARGE);
        String facts = problem + (tooLarge ? "; " + SMALLER_REPLIES : "") + ending;
        TableException last = typed(operation, subject + " failed: " + facts, details, failure.getCause());
        if (!doubtful) return last;
        return new OutcomeUnknownException(
                subject + " may or may not have been applied: an attempt got no clear answer."
                        + " Read before you repeat it. The last attempt: " + facts,
                details,
                last);
    }

    private static String describe(HttpAttempt attempt, AttemptFailure failure) {
        String text = Text.printable(
                Secrets.scrub(String.valueOf(failure.getMessage()), attempt.ticket)
                        .replaceAll("\\s+", " "),
                400);
        if (failure.status < 300) return text;
        String answer = (failure.status + " " + failure.code).strip() + (text.isEmpty() ? "" : ": " + text);
        if (failure.status == 403) return whyForbidden(attempt, failure.code) + " The service said " + answer;
        return failure.status < 400
                ? answer + "; redirects are not followed, so that credentials go nowhere else"
                : answer;
    }

    private static String whyForbidden(HttpAttempt attempt, String code) {
        if (attempt.ticket.credential() instanceof Credential.Bearer) {
            return "the token was refused: " + whyBearer(attempt.operation, code);
        }
        Optional<Instant> serverTime = AttemptFailure.httpDate(attempt.header("Date"));
        if (attempt.ticket.credential() instanceof Credential.Sas sas) {
            return whySas(sas, serverTime.orElseGet(attempt.platform::now));
        }
        if (serverTime.isEmpty()) {
            return "the reply has no date, so the account key or this machine's clock may be at fault.";
        }
        Duration skew = Duration.between(serverTime.get(), attempt.platform.now());
        if (skew.abs().compareTo(SUSPECT_SKEW) > 0) {
            return "this machine's clock is " + Math.round(skew.abs().toMillis() / 60_000.0) + " minutes "
                    + (skew.isNegative() ? "behind" : "ahead of")
                    + " the service's, which is the likely cause; 15 are allowed.";
        }
        return switch (code) {
            case "AuthenticationFailed" -> "the time is right, so a wrong account key or name is the likely cause.";
            case "AuthorizationFailure" ->
                "the time is right, so a wrong account key, or else the account's network rules, are the likely cause.";
            default -> "access was denied.";
        };
    }

    private static String whyBearer(Operation operation, String code) {
        if (List.of("accessPolicies", "setAccessPolicies").contains(operation.name())) {
            return "access policies may need the account key.";
        }
        return switch (code) {
            case "AuthorizationPermissionMismatch" ->
                "its identity may lack a data role, such as Storage Table Data Contributor.";
            case "AuthenticationFailed" -> "it may have expired, or be for another audience or tenant.";
            default -> "its identity's data roles, or else the account's network rules, are the likely cause.";
        };
    }

    private static String whySas(Credential.Sas sas, Instant now) {
        Optional<Instant> expiry = sasTime(sas, "se").filter(now::isAfter);
        if (expiry.isPresent()) return "the shared access signature expired at " + expiry.get() + ".";
        return sasTime(sas, "st")
                .filter(now::isBefore)
                .map(start -> "the shared access signature starts at " + start
                        + ", which the service's clock has not reached.")
                .orElse("the shared access signature is damaged, revoked or does not cover this request.");
    }

    private static Optional<Instant> sasTime(Credential.Sas sas, String name) {
        String text = Secrets.parameter(sas, name);
        try {
            return Optional.of(Times.parse(text.length() == 10 ? text + "T00:00:00Z" : text));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** A 404 or 409 means nothing without its code: a proxy's 404 is not a missing row. */
    private static TableException typed(
            Operation operation, String message, TableException.Details details, @Nullable Throwable cause) {
        if (details.code().equals(ErrorCodes.TIMED_OUT)) return new TableTimeoutException(message, details, cause);
        boolean aboutRows = !operation.keys().isEmpty();
        // A write that needs no row cannot have missed one.
        boolean needsRow = !operation.writes()
                || operation.isBatch()
                || operation.headers().containsKey("If-Match");
        if (aboutRows && !needsRow && details.status() == 404 && !details.code().equals("TableNotFound")) {
            return new TableException(message, details, cause);
        }
        return switch (details.status() + " " + details.code()) {
            case "404 TableNotFound" -> new TableNotFoundException(message, details);
            case "404 ResourceNotFound", "404 EntityNotFound" ->
                aboutRows
                        ? new EntityNotFoundException(message, details)
                        : operation.table().isEmpty()
                                ? new TableException(message, details, cause)
                                : new TableNotFoundException(message, details);
            case "409 TableAlreadyExists" -> new TableExistsException(message, details);
            case "409 TableBeingDeleted" -> new TableBeingDeletedException(message, details);
            case "409 EntityAlreadyExists" -> new EntityExistsException(message, details);
            default ->
                switch (details.status()) {
                    case 401, 403 -> new AuthenticationException(message, details);
                    case 412 -> new StaleEntityException(message, details);
                    case 429, 503 -> new ThrottledException(message, details);
                    default -> new TableException(message, details, cause);
                };
        };
    }
}
