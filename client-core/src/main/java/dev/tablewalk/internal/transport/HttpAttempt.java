package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.internal.auth.Secrets;
import dev.tablewalk.internal.auth.SigningTicket;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.internal.wire.MalformedException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One try at an operation: sends it, reads the reply whole, and keeps the facts. */
final class HttpAttempt {
    private static final int MAX_ERROR_BYTES = 64 * 1024;

    /** A healthy server may be silent for less than this, so a caller's shorter timeout says nothing about the connections. */
    private static final long TELLING_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** The longest that the service works on a write by itself, in seconds. See learn.microsoft.com/rest/api/storageservices/setting-timeouts-for-table-service-operations. */
    private static final int SERVICE_TIMEOUT = 30;

    private final Transport transport;
    final Operation operation;
    final int number;
    final SigningTicket ticket;
    final Platform platform;
    final long started;
    private final ConnectionGuard.Use connection = new ConnectionGuard.Use();
    private final @Nullable OneShotBody body;
    private @Nullable ReplyStream reply;

    HttpAttempt(Transport transport, Operation operation, int number, SigningTicket ticket) {
        this.transport = transport;
        platform = transport.platform();
        started = platform.nanoTime();
        this.operation = operation;
        this.number = number;
        this.ticket = ticket;
        body = operation.writes() ? new OneShotBody(operation.body()) : null;
    }

    /** {@code leftNanos} is the time until the deadline. */
    <T> T run(long leftNanos, ReplyReader<T> reader) throws AttemptFailure {
        HttpConnections connections = transport.connections();
        long attemptNanos = transport.attemptTimeout().toNanos();
        long timeoutNanos = Math.min(attemptNanos, leftNanos);
        if (Thread.currentThread().isInterrupted()) throw interrupted();
        if (timeoutNanos <= 0) throw AttemptFailure.local(0, ErrorCodes.TIMED_OUT, "no time was left to send it", null);
        Call call = connections.http().newCall(request(timeoutNanos));
        call.timeout().timeout(timeoutNanos, TimeUnit.NANOSECONDS);
        transport.connections().interrupts().add(call);
        try (Response response = call.execute()) {
            ReplyStream received = new ReplyStream(response, transport.maxReplyBytes());
            received.rowsAsked = operation.rows();
            reply = received;
            transport.facts().answered = true;
            if (response.isSuccessful()) return reader.read(received);
            throw AttemptFailure.answered(
                    received.status, received.headers::get, received.readNBytes(MAX_ERROR_BYTES), platform.now());
        } catch (AttemptFailure failure) {
            throw failure;
        } catch (IOException e) {
            AttemptFailure failure = explain(e, call);
            boolean timedOut = failure.code.equals(ErrorCodes.TIMED_OUT);
            if (reply != null || (timedOut && timeoutNanos < Math.min(attemptNanos, TELLING_SILENCE_NANOS))) {
                throw failure;
            }
            if (timedOut) connection.closeIfSilent();
            if (connection.wasReused() && RetryRules.isTransient(failure)) connections.dropIdle();
            throw failure;
        } catch (LinkageError e) {
            throw DependencyCheck.explain(e);
        } catch (Exception e) {
            // Kotlin lets OkHttp throw this one undeclared, while it waits for a connection.
            if (!(e instanceof InterruptedException)) throw e;
            Thread.currentThread().interrupt();
            throw interrupted();
        } finally {
            transport.connections().interrupts().remove(call);
        }
    }

    private Request request(long timeoutNanos) {
        String target = operation.target();
        // Otherwise a write that its caller has given up could still land half a minute later.
        long seconds = 1 + TimeUnit.NANOSECONDS.toSeconds(timeoutNanos - 1);
        if (operation.writes() && seconds < SERVICE_TIMEOUT) {
            target += (target.contains("?") ? "&" : "?") + "timeout=" + seconds;
        }

        Request.Builder request = new Request.Builder()
                .url(ticket.endpoint().url() + target)
                .tag(SigningTicket.class, ticket)
                .tag(ConnectionGuard.Use.class, connection)
                .header("Accept", "application/json;odata=minimalmetadata")
                .header("x-ms-version", "2020-12-06")
                .header("DataServiceVersion", "3.0")
                .header("MaxDataServiceVersion", "3.0;NetFx")
                .header("User-Agent", "tablewalk");
        operation.headers().forEach(request::header);
        return request.method(operation.method(), body).build();
    }

    private AttemptFailure explain(IOException e, Call call) {
        if (Thread.currentThread().isInterrupted()) return interrupted();
        int status = reply == null ? 0 : reply.status;
        if (e instanceof ReplyStream.TooLarge) {
            return AttemptFailure.local(status, ErrorCodes.REPLY_TOO_LARGE, String.valueOf(e.getMessage()), null);
        }
        if (e instanceof JsonProcessingException && reply != null && reply.sawEnd()) {
            return AttemptFailure.local(status, ErrorCodes.CONNECTION_FAILED, "the reply was cut short", null);
        }
        // These causes are left out: they quote the body, which may echo a secret.
        if (e instanceof MalformedException
                || e instanceof JsonProcessingException
                || e instanceof CharConversionException) {
            String problem = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            return AttemptFailure.local(status, ErrorCodes.MALFORMED_REPLY, "the reply is malformed: " + problem, null);
        }
        if (call.isCanceled() || e instanceof InterruptedIOException) {
            return AttemptFailure.local(
                    status,
                    ErrorCodes.TIMED_OUT,
                    "no whole reply came within " + elapsed().toMillis() + " ms",
                    e);
        }
        HttpUrl url = ticket.endpoint().url();
        String text =
                "the connection to " + url.host() + ":" + url.port() + (wasSent() ? " broke: " : " could not be made: ")
                        + e + (metUnknownAddress(e) ? "; is the account's name spelled right?" : "");
        return AttemptFailure.local(status, ErrorCodes.CONNECTION_FAILED, text, Secrets.isClean(e, ticket) ? e : null);
    }

    /** Whether the host's name does not resolve and never has, which is more often a typo than an outage. */
    boolean metUnknownAddress(@Nullable Throwable cause) {
        return cause instanceof UnknownHostException && !transport.facts().answered;
    }

    static AttemptFailure interrupted() {
        return AttemptFailure.local(0, ErrorCodes.INTERRUPTED, "the thread was interrupted", null);
    }

    private boolean wasSent() {
        return ticket.sends() > 0;
    }

    /** Whether this attempt may have changed something although it failed. */
    boolean mayHaveApplied(AttemptFailure failure) {
        if (body != null && body.brokeOff() && ticket.sends() == 1 && reply == null) return false;
        int sends = Math.max(ticket.sends(), reply == null ? 0 : 1);
        return operation.writes() && RetryRules.mayHaveApplied(failure, sends, transport.dialect());
    }

    /** Whether it failed on a pooled connection before any reply, which says nothing about the server's health. */
    boolean metDeadConnection(AttemptFailure failure) {
        return connection.wasReused() && reply == null && failure.code.equals(ErrorCodes.CONNECTION_FAILED);
    }

    @Nullable
    String header(String name) {
        return reply == null ? null : reply.headers.get(name);
    }

    @Nullable
    String requestId() {
        String id = header("x-ms-request-id");
        return id == null ? null : Text.printable(id, 100);
    }

    /** About how many rows the service counted for it, if it was answered. */
    int rowsUsed() {
        return operation.isElastic() && reply != null ? Math.max(1, reply.rows) : operation.rows();
    }

    private Duration elapsed() {
        return Duration.ofNanos(platform.nanoTime() - started);
    }

    RequestListener.Attempt event(@Nullable AttemptFailure failure, boolean willRetry) {
        int status = failure != null ? failure.status : requireNonNull(reply).status;
        String code = failure == null ? "" : failure.code.isEmpty() ? "Http" + status : failure.code;
        return new AttemptEvent(
                operation.name(),
                operation.table(),
                number,
                status,
                code,
                elapsed(),
                failure != null ? 0 : operation.writes() ? operation.keys().size() : requireNonNull(reply).rows,
                wasSent() && body != null ? body.contentLength() : 0,
                reply == null ? 0 : reply.bytesRead(),
                requireNonNullElse(requestId(), ""),
                willRetry);
    }
}
