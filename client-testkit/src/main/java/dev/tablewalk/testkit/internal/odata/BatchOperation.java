package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import dev.tablewalk.testkit.internal.http.Multipart;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A batch: either one changeset, which is all of its writes or none, or one read. */
final class BatchOperation {
    private static final int MOST_WRITES = 100;

    /** An error, and the request of the changeset that met it. */
    private static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final int index;
        final ServiceError error;

        Failure(int index, ServiceError error) {
            super(null, null, false, false);
            this.index = index;
            this.error = error;
        }
    }

    private BatchOperation() {}

    static HttpResponse run(ServiceCall call) {
        String outer = "batchresponse_" + UUID.randomUUID();
        HttpResponse reply = new HttpResponse(202).header("Content-Type", "multipart/mixed; boundary=" + outer);
        try {
            List<InputStream> parts = Multipart.parts(
                    call.request().headerOrEmpty("Content-Type"), call.request().body());
            if (parts.size() > 1) throw ServiceError.invalid("A batch holds one changeset or one read.");
            for (InputStream part : parts) {
                String type = HttpRequest.readHeaders(part).getOrDefault("Content-Type", "");
                if (Multipart.is(type)) {
                    String inner = "changesetresponse_" + UUID.randomUUID();
                    reply.append("--" + outer + "\r\nContent-Type: multipart/mixed; boundary=" + inner + "\r\n\r\n");
                    for (HttpResponse response : change(call, changeset(type, part))) addPart(reply, inner, response);
                    reply.append("--" + inner + "--\r\n");
                } else {
                    addPart(reply, outer, read(call.inner(request(part))));
                }
            }
        } catch (IOException e) {
            throw ServiceError.invalid("A part of the batch is cut short.");
        }
        return reply.append("--" + outer + "--\r\n");
    }

    private static List<HttpRequest> changeset(String type, InputStream body) throws IOException {
        List<HttpRequest> requests = new ArrayList<>();
        for (InputStream part : Multipart.parts(type, body.readAllBytes())) {
            // Python's SDK writes an empty changeset as one blank part.
            if (part.available() <= 2) continue;
            HttpRequest.readHeaders(part);
            requests.add(request(part));
        }
        return requests;
    }

    /** The blank line after the headers of a request without a body may be the delimiter's own, or be missing. */
    private static HttpRequest request(InputStream part) throws IOException {
        InputStream padded = new SequenceInputStream(part, new ByteArrayInputStream(new byte[] {'\n', '\n'}));
        HttpRequest request = HttpRequest.readHead(padded);
        request.setBody(padded.readAllBytes());
        return request;
    }

    private static void addPart(HttpResponse reply, String boundary, HttpResponse response) {
        reply.append("--" + boundary + "\r\nContent-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n"
                + response.head());
        reply.body().addAll(response.body());
        reply.append("\r\n");
    }

    private static HttpResponse read(ServiceCall call) {
        if (!call.request().method().equals("GET")) {
            throw ServiceError.invalid("A write in a batch must be inside a changeset.");
        }
        try {
            return finish(ReadOperations.run(call, ResourcePath.of(call.request(), true)), call.request(), null);
        } catch (ServiceError error) {
            return failed(call, error);
        }
    }

    private static List<HttpResponse> change(ServiceCall call, List<HttpRequest> requests) {
        try {
            return requests.isEmpty() ? List.of() : apply(call, check(call, requests));
        } catch (Failure failure) {
            // Cosmos DB refuses the request as a whole for a row that comes twice.
            if (call.account().isCosmos() && failure.error.code().equals("InvalidDuplicateRow")) throw failure.error;
            return List.of(failed(call.inner(requests.get(failure.index)), failure.error));
        }
    }

    private static HttpResponse failed(ServiceCall call, ServiceError error) {
        // Throttling refuses the request as a whole.
        if (error.isBusy()) throw error;
        return finish(error.json(call.id(), MetadataLevel.of(call.request()).contentType()), call.request(), error);
    }

    private static HttpResponse finish(HttpResponse response, HttpRequest request, @Nullable ServiceError error) {
        HttpResponse part = new HttpResponse(response.status());
        String id = request.header("Content-ID");
        if (id != null) part.header("Content-ID", id);
        boolean bare = response.status() == 204 && !request.verb().equals("POST");
        return ReplyHeaders.addOData(part, request, error)
                .header("DataServiceVersion", bare ? "1.0;" : "3.0;")
                .addAll(response);
    }

    private static List<WriteOperation> check(ServiceCall call, List<HttpRequest> requests) {
        if (requests.size() > MOST_WRITES) {
            throw new Failure(
                    0,
                    ServiceError.invalid("The batch request operation exceeds the maximum 100 changes per change set.")
                            .early()
                            .atIndex(0));
        }
        List<WriteOperation> writes = new ArrayList<>();
        Set<StoredKey> seen = new HashSet<>();
        for (HttpRequest request : requests) {
            try {
                WriteOperation write = WriteOperation.of(call.inner(request), ResourcePath.of(request, true));
                WriteOperation first = writes.isEmpty() ? write : writes.get(0);
                if (!first.table().equalsIgnoreCase(write.table())
                        || !first.key().partition().equals(write.key().partition())) {
                    throw ServiceError.bad(
                            "CommandsInBatchActOnDifferentPartitions",
                            "All commands in a batch must operate on same entity group.");
                }
                if (!seen.add(write.key())) {
                    throw ServiceError.bad(
                            "InvalidDuplicateRow",
                            "The batch request contains multiple changes with same row key. An entity can appear only once in a batch request.");
                }
                writes.add(write);
            } catch (ServiceError error) {
                throw new Failure(writes.size(), error.atIndex(writes.size()));
            }
        }
        return writes;
    }

    private static List<HttpResponse> apply(ServiceCall call, List<WriteOperation> writes) {
        StoredTable table;
        try {
            table = call.account().table(writes.get(0).table());
        } catch (ServiceError error) {
            throw new Failure(0, error.early().atIndex(0));
        }
        call.faults()
                .capacity()
                .admitAndCharge(table.name(), writes.get(0).key().partition(), writes.size());
        return table.write(rows -> {
            List<@Nullable StoredRow> outcomes = new ArrayList<>();
            for (WriteOperation write : writes) {
                try {
                    outcomes.add(
                            write.outcome(rows.get(write.key()), call.account().nextTimestamp()));
                } catch (ServiceError error) {
                    // Storage was recorded leaving the index out for a lone operation.
                    throw new Failure(outcomes.size(), writes.size() == 1 ? error : error.atIndex(outcomes.size()));
                }
            }
            List<HttpResponse> responses = new ArrayList<>();
            for (int i = 0; i < writes.size(); i++) {
                responses.add(finish(
                        writes.get(i).commit(rows, outcomes.get(i)),
                        writes.get(i).call().request(),
                        null));
            }
            return responses;
        });
    }
}
