package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.MalformedException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** One try at an operation: sends it, reads the reply whole, and keeps the facts. */
final class Attempt {
    private static final int MAX_ERROR_BYTES = 64 * 1024;

    /** Reads a successful reply. It may throw a {@link Failure} for an error inside it. */
    interface Reader<T> {
        T read(Reply reply) throws IOException;
    }

    final Operation operation;
    final int number;
    final Signer.Ticket ticket;
    private final long started = System.nanoTime();
    private @Nullable Reply reply;

    Attempt(Operation operation, int number, Signer.Ticket ticket) {
        this.operation = operation;
        this.number = number;
        this.ticket = ticket;
    }

    <T> T run(OkHttpClient http, long timeoutNanos, long maxReplyBytes, Reader<T> reader) throws Failure {
        if (Thread.currentThread().isInterrupted()) throw interrupted();
        Call call = http.newCall(request());
        call.timeout().timeout(Math.max(1, timeoutNanos), TimeUnit.NANOSECONDS);
        InterruptWatch.add(call);
        try (Response response = call.execute()) {
            Reply received = new Reply(response, maxReplyBytes);
            reply = received;
            if (response.isSuccessful()) return reader.read(received);
            throw Failure.answered(received.status, received.headers::get, received.readNBytes(MAX_ERROR_BYTES));
        } catch (Failure failure) {
            throw failure;
        } catch (IOException e) {
            throw explain(e, call);
        } catch (LinkageError e) {
            throw Dependencies.explain(e);
        } catch (Exception e) {
            // Kotlin lets OkHttp throw this one undeclared, while it waits for a connection.
            if (!(e instanceof InterruptedException)) throw e;
            Thread.currentThread().interrupt();
            throw interrupted();
        } finally {
            InterruptWatch.remove(call);
        }
    }

    private Request request() {
        Request.Builder request = new Request.Builder()
                .url(ticket.endpoint.url() + operation.target())
                .tag(Signer.Ticket.class, ticket)
                .header("Accept", "application/json;odata=minimalmetadata")
                .header("x-ms-version", "2020-12-06")
                .header("DataServiceVersion", "3.0")
                .header("MaxDataServiceVersion", "3.0;NetFx")
                .header("User-Agent", "tablewalk");
        operation.headers().forEach(request::header);
        return request.method(operation.method(), operation.writes() ? new SentOnce(operation.body()) : null)
                .build();
    }

    private Failure explain(IOException e, Call call) {
        if (Thread.currentThread().isInterrupted()) return interrupted();
        int status = reply == null ? 0 : reply.status;
        if (e instanceof Reply.TooLarge) {
            return Failure.local(status, Failure.REPLY_TOO_LARGE, String.valueOf(e.getMessage()), null);
        }
        if (e instanceof JsonProcessingException && reply != null && reply.sawEnd()) {
            return Failure.local(status, Failure.CONNECTION_FAILED, "the reply was cut short", null);
        }
        // These causes are left out: they quote the body, which may echo a secret.
        if (e instanceof MalformedException
                || e instanceof JsonProcessingException
                || e instanceof CharConversionException) {
            String problem = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            return Failure.local(status, Failure.MALFORMED_REPLY, "the reply is malformed: " + problem, null);
        }
        if (call.isCanceled() || e instanceof InterruptedIOException) {
            return Failure.local(
                    status,
                    Failure.TIMED_OUT,
                    "no whole reply came within " + elapsed().toMillis() + " ms",
                    e);
        }
        HttpUrl url = ticket.endpoint.url();
        String text = "the connection to " + url.host() + ":" + url.port()
                + (wasSent() ? " broke: " : " could not be made: ") + e;
        return Failure.local(status, Failure.CONNECTION_FAILED, text, Secrets.isClean(e, ticket) ? e : null);
    }

    static Failure interrupted() {
        return Failure.local(0, Failure.INTERRUPTED, "the thread was interrupted", null);
    }

    private boolean wasSent() {
        return ticket.sends.get() > 0;
    }

    /** Whether this attempt may have changed something although it failed. */
    boolean mayHaveApplied(Failure failure) {
        // Only a caller's own interceptor sends twice, and we cannot see what became of the first.
        if (ticket.sends.get() > 1) return operation.writes();
        boolean cutRefusal =
                (failure.status >= 300 && failure.status < 500 && failure.status != 408) || failure.status == 503;
        return operation.writes() && (wasSent() || reply != null) && !failure.refused && !cutRefusal;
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

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    RequestListener.Attempt event(@Nullable Failure failure, boolean willRetry) {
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
                wasSent() ? operation.body().length : 0,
                reply == null ? 0 : reply.bytesRead(),
                requireNonNullElse(requestId(), ""),
                willRetry);
    }

    /** OkHttp never resends a one-shot body, so a write's doubtful attempt cannot be hidden from us. */
    private static final class SentOnce extends RequestBody {
        private final byte[] bytes;

        SentOnce(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public @Nullable MediaType contentType() {
            return null;
        }

        @Override
        public long contentLength() {
            return bytes.length;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            sink.write(bytes);
        }

        @Override
        public boolean isOneShot() {
            return true;
        }
    }
}
