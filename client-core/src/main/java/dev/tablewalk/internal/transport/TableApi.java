package dev.tablewalk.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.StaleRetry;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.pace.JobPace;
import dev.tablewalk.internal.text.TableUrls;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.internal.wire.BatchReply;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.EntityReader;
import dev.tablewalk.internal.wire.MalformedException;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.internal.wire.TableJson;
import dev.tablewalk.internal.wire.TableName;
import dev.tablewalk.internal.wire.WriteRequest;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.JobSettings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service's operations on tables and rows, one request each. Immutable and thread-safe. */
public record TableApi(Transport transport, boolean sorted) {

    /** Several times the text of the largest legal row, or of a page of table names. */
    private static final int MAX_SMALL_REPLY = 16 * 1024 * 1024;

    private static final int MAX_BATCH_REPLY = 8 * 1024 * 1024;

    public Platform platform() {
        return transport.platform();
    }

    public Dialect dialect() {
        return transport.dialect();
    }

    public URI uri(String table) {
        return URI.create(transport.endpoint() + TableName.inPath(table));
    }

    public boolean isSameTable(String table, TableApi other, String otherTable) {
        return TableUrls.same(uri(table), other.uri(otherTable)) && TableName.same(table, otherTable, dialect());
    }

    /** Runs the action again whenever it loses a race for a row, until the retry policy's deadline. */
    public <T> T retryWhileStale(Supplier<T> action) {
        return asOneCall(
                () -> StaleRetry.run(platform(), timeLeft(transport.retry().deadline()), action));
    }

    /** Makes the requests that this thread sends during a call share one timeout, if the table has any. */
    public <T> T asOneCall(Supplier<T> call) {
        CallTimeout timeout = transport.scope().timeout();
        return timeout == null
                ? call.get()
                : timeout.asOneCall(timeout.deadline(platform().nanoTime()), call);
    }

    /** The same for a call whose requests may run on other threads: they must all go through what this returns. */
    public TableApi beginCall() {
        return with(transport.scope().beginningAt(platform().nanoTime()));
    }

    /** This time, or what is left of the call's timeout if that is less. */
    public Duration timeLeft(Duration wanted) {
        CallTimeout timeout = transport.scope().timeout();
        long now = platform().nanoTime();
        return timeout == null
                ? wanted
                : Collections.min(List.of(wanted, Duration.ofNanos(timeout.deadline(now) - now)));
    }

    public TableApi withTimeout(Duration timeout) {
        return with(transport.scope().withTimeout(new CallTimeout(timeout)));
    }

    /** The same operations as part of a job, with its deadline. */
    public TableApi inJob(JobControl job) {
        return with(transport.scope().withJob(job));
    }

    /** The same operations, for one run over one table with these settings. Once they are in a job, they keep to the service's pace. */
    public TableApi pacedBy(JobSettings settings, String table) {
        return with(transport
                .scope()
                .withPace(new JobPace(
                        platform(),
                        transport.pacing(),
                        table,
                        settings,
                        transport.retry().maxDelay())));
    }

    /** The same operations, which go to the front of the pace's queue while this holds. */
    public TableApi urgentWhen(BooleanSupplier condition) {
        return with(transport.scope().urgentWhen(condition));
    }

    public Pace pace() {
        return transport.pacing().pace();
    }

    public Backpressure backpressure() {
        JobPace pace = transport.scope().pace();
        return pace == null ? Backpressure.NONE : pace.backpressure();
    }

    /** Whether requests for this partition are being spaced out. */
    public boolean isSlowing(String partition) {
        JobPace pace = transport.scope().pace();
        return pace != null && pace.isSlowing(partition);
    }

    public boolean isCapped() {
        JobPace pace = transport.scope().pace();
        return pace != null && pace.isCapped();
    }

    /** Waits until the job's own cap allows this many rows. */
    public void awaitCap(int rows) {
        JobPace pace = transport.scope().pace();
        if (pace != null) pace.awaitCap(rows);
    }

    public boolean isInJob() {
        return transport.scope().job() != null;
    }

    /** Tells a job's pacing which partition the queries are believed to read. */
    public TableApi readingPartition(String partitionKey) {
        return with(transport.scope().withPartition(partitionKey));
    }

    /**
     * For many pages at once: they are parsed on all cores but one. Dozens of threads that parse together starve the caller's own
     * work, and the JIT compiler, so that a new JVM stays slow for seconds longer.
     */
    public TableApi sparingOneCore() {
        return with(transport
                .scope()
                .withParsing(new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true)));
    }

    /** The same operations, but a write is not sent again after an attempt that may have been applied. */
    public TableApi stoppingAtDoubt() {
        return with(transport.scope().stoppingAtDoubt());
    }

    /** The same operations, each attempt at which first runs this check. */
    public TableApi permittedBy(Runnable check) {
        return with(transport.scope().withPermit(check));
    }

    private TableApi with(CallScope scope) {
        return new TableApi(transport.with(scope), sorted);
    }

    /** Throws on Cosmos DB, which lacks these. */
    public TableApi storageOnly(String features) {
        if (dialect() == Dialect.COSMOS) {
            throw new UnsupportedOperationException("Cosmos DB for Table has no " + features);
        }
        return this;
    }

    /** For signing a shared access signature. */
    public Credential.SharedKey sasKey() {
        return storageOnly("shared access signatures").transport.credentials().sharedKey();
    }

    public void createTable(String table) {
        Map<String, String> headers = Map.of("Content-Type", "application/json", "Prefer", "return-no-content");
        transport.execute(
                new Operation(
                        "createTable", table, "POST", "Tables", headers, List.of(TableJson.write(table)), List.of()),
                TableApi::done);
    }

    public void deleteTable(String table) {
        transport.execute(
                new Operation(
                        "deleteTable",
                        table,
                        "DELETE",
                        "Tables('" + TableName.inPath(table.replace("'", "''")) + "')",
                        Map.of(),
                        List.of(),
                        List.of()),
                TableApi::done);
    }

    public ReplyPage<String> listTables(@Nullable ContinuationToken from) {
        String target = from == null ? "Tables" : "Tables?NextTableName=" + Text.percentEncode(from.first());
        return transport.execute(Operation.get("listTables", "", target), reply -> {
            String next = reply.headers.get("x-ms-continuation-NextTableName");
            List<String> names = TableJson.readList(reply.limitedTo(MAX_SMALL_REPLY));
            reply.rows = names.size();
            return new ReplyPage<>(names, next == null || next.isEmpty() ? null : new ContinuationToken(next, null));
        });
    }

    public boolean exists(String table) {
        try {
            query(new PageRequest(table, null, "PartitionKey,RowKey", 1, null, Long.MAX_VALUE), next -> {});
            return true;
        } catch (TableNotFoundException e) {
            return false;
        }
    }

    /** Cosmos DB gives a missing table the error of a missing row, so there the table is asked which it is. */
    private <T> T onRows(Operation operation, ReplyReader<T> reader) {
        try {
            return transport.execute(operation, reader);
        } catch (TableException e) {
            boolean ambiguous = dialect() == Dialect.COSMOS
                    && e.code().equals("ResourceNotFound")
                    && !(e instanceof OutcomeUnknownException);
            if (!ambiguous || !isKnownToBeMissing(operation.table())) throw e;
            throw new TableNotFoundException(
                    operation.name() + " failed: table " + operation.table() + " does not exist",
                    new TableException.Details(
                            e.status(), e.code(), e.requestId().orElse(null), e.attempts(), null, -1));
        }
    }

    private boolean isKnownToBeMissing(String table) {
        try {
            return !exists(table);
        } catch (AuthenticationException mayNotQuery) {
            return false;
        }
    }

    /** Whether {@code not} is known to hold for rows that lack the property. Microsoft does not say, so the first such query asks. */
    public boolean negatesAbsence(String table) {
        Boolean known = transport.facts().negatesAbsence;
        if (known != null) return known;
        PageRequest probe =
                new PageRequest(table, "not (TablewalkAbsent eq 1)", "PartitionKey,RowKey", 1, null, Long.MAX_VALUE);
        boolean found = query(probe, next -> {}).rows() > 0;
        // An empty table proves nothing. A wrong no is harmless: it only leaves the filtering to the client.
        if (found
                || query(new PageRequest(table, null, probe.select(), 1, null, Long.MAX_VALUE), next -> {})
                                .rows()
                        > 0) {
            transport.facts().negatesAbsence = found;
        }
        return found;
    }

    /** Empty if there is no such row. */
    public Optional<Entity> find(String table, EntityKey key, @Nullable String select) {
        try {
            return Optional.of(get(table, key, select));
        } catch (EntityNotFoundException e) {
            return Optional.empty();
        }
    }

    public Entity get(String table, EntityKey key, @Nullable String select) {
        String target =
                WriteRequest.entityPath(table, key) + (select == null ? "" : "?$select=" + Text.percentEncode(select));
        return onRows(Operation.get("get", table, target).about(key), reply -> {
            reply.rows = 1;
            // A whole entity names its keys; one that does not is some other JSON, and must not pass for an empty row.
            return new EntityReader(select != null)
                    .readOne(reply.limitedTo(MAX_SMALL_REPLY), select == null ? null : key, reply.headers.get("ETag"));
        });
    }

    /** {@code onHeaders} hears of the next token before the body is read, once for each attempt that gets so far. */
    public WeighedPage query(PageRequest request, Consumer<@Nullable ContinuationToken> onHeaders) {

        return transport.execute(Operation.query(request), reply -> {
            String partition = reply.headers.get("x-ms-continuation-NextPartitionKey");
            String row = reply.headers.get("x-ms-continuation-NextRowKey");
            // A proxy may drop an empty header, and the row part alone still means that there is more.
            boolean more = partition != null || (row != null && !row.isEmpty());
            ContinuationToken next = more ? new ContinuationToken(requireNonNullElse(partition, ""), row) : null;
            onHeaders.accept(next);
            boolean smallest = request.maxWeight() == Long.MAX_VALUE;
            reply.allowWeight(smallest ? MAX_SMALL_REPLY : request.maxWeight());
            reply.takeTurns(transport.scope().parsing());
            try {
                List<Entity> rows = new EntityReader(request.select() != null).readPage(reply, reply::countRow);
                return new WeighedPage(
                        new ReplyPage<>(rows, next), reply.rows, reply.weight(), reply.rows >= reply.rowsAsked);
            } catch (ReplyStream.Overweight e) {
                if (smallest) {
                    throw new MalformedException(
                            "the smallest page that can be asked for is over " + MAX_SMALL_REPLY + " bytes");
                }
                return new WeighedPage(null, reply.rows, reply.weight(), false);
            } finally {
                reply.endTurn();
            }
        });
    }

    /** Returns the new ETag, which is empty for a delete. */
    public String write(String table, Write write) {
        WriteRequest request = WriteRequest.of(table, write, dialect());
        String name = write.kind() == Write.Kind.UPSERT_MERGE
                ? "upsertMerge"
                : write.kind().name().toLowerCase(Locale.ROOT);
        Operation operation = new Operation(
                name,
                table,
                request.method(),
                request.path(),
                request.headers(),
                request.body().isEmpty() ? List.of() : List.of(request.body().getBytes(UTF_8)),
                List.of(write.entity().key()));
        try {
            return onRows(operation, reply -> etag(write, done(reply).headers.get("ETag")));
        } catch (TableException e) {
            throw ForeignEtags.explain(e, List.of(write));
        }
    }

    public BatchPart encode(String table, Write write) {
        return new BatchPart(transport.endpoint().toString(), WriteRequest.of(table, write, dialect()));
    }

    /** What the parts of one batch may add up to. */
    public int maxBatchBytes() {
        return (dialect() == Dialect.COSMOS ? ServiceLimits.MAX_COSMOS_BATCH_BYTES : ServiceLimits.MAX_BATCH_BYTES)
                - BatchPart.ENVELOPE_BYTES;
    }

    public List<String> batch(String table, List<BatchPart> parts) {
        try {
            return sendBatch(table, parts);
        } catch (TableException e) {
            throw ForeignEtags.explain(e, parts.stream().map(BatchPart::write).toList());
        }
    }

    private List<String> sendBatch(String table, List<BatchPart> parts) {
        UUID id = new UUID(
                ThreadLocalRandom.current().nextLong(),
                ThreadLocalRandom.current().nextLong());
        Operation operation = new Operation(
                "transact",
                table,
                "POST",
                "$batch",
                Map.of("Content-Type", BatchPart.contentType(id)),
                BatchPart.join(parts, id),
                parts.stream().map(part -> part.write().entity().key()).toList());
        return onRows(operation, reply -> {
            String type = requireNonNullElse(reply.headers.get("Content-Type"), "");
            List<BatchReply> replies = BatchReply.parse(type, reply.readAtMost(MAX_BATCH_REPLY));
            for (BatchReply inner : replies) {
                if (inner.status() >= 300) {
                    throw AttemptFailure.answered(
                            inner.status(),
                            inner.headers()::get,
                            inner.body().getBytes(UTF_8),
                            platform().now());
                }
            }
            if (replies.size() != parts.size()) {
                throw new MalformedException(parts.size() + " writes got " + replies.size() + " answers");
            }
            List<String> etags = new ArrayList<>();
            for (int i = 0; i < parts.size(); i++) {
                etags.add(etag(parts.get(i).write(), replies.get(i).headers().get("etag")));
            }
            return List.copyOf(etags);
        });
    }

    /** A Table service never answers a write with 200, as a proxy's sign-in page does. */
    static ReplyStream done(ReplyStream reply) throws MalformedException {
        if (reply.status == 200) throw new MalformedException("a write was answered with 200");
        return reply;
    }

    private static String etag(Write write, @Nullable String etag) throws MalformedException {
        if (write.kind() == Write.Kind.DELETE) return "";
        if (etag == null) throw new MalformedException("it has no ETag");
        return etag;
    }
}
