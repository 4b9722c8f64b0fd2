package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.fault.CapacityMeter;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An entity group transaction: all of its writes or none. */
final class BatchOperation {
    private static final Pattern BOUNDARY = Pattern.compile("multipart/mixed; ?boundary=\"?([^\";]+)\"?");

    private BatchOperation() {}

    static HttpResponse run(HttpRequest request, Account account, Grant grant, CapacityMeter capacity) {
        List<HttpRequest> requests = parse(request);
        List<HttpResponse> responses;
        try {
            responses = requests.isEmpty() ? List.of() : apply(check(requests, grant), account, capacity);
        } catch (ServiceError error) {
            // Throttling refuses the request as a whole.
            if (error.isBusy()) throw error;
            responses = List.of(error.response());
        }
        String outer = "batchresponse_" + UUID.randomUUID();
        String inner = "changesetresponse_" + UUID.randomUUID();
        HttpResponse reply = new HttpResponse(202).header("Content-Type", "multipart/mixed; boundary=" + outer);
        reply.append("--" + outer + "\r\nContent-Type: multipart/mixed; boundary=" + inner + "\r\n\r\n");
        for (HttpResponse response : responses) {
            reply.append(
                    "--" + inner + "\r\nContent-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n"
                            + response.header("DataServiceVersion", "3.0;").head());
            reply.body().addAll(response.body());
            reply.append("\r\n");
        }
        return reply.append("--" + inner + "--\r\n--" + outer + "--\r\n");
    }

    private static List<WriteOperation> check(List<HttpRequest> requests, Grant grant) {
        if (requests.size() > 100) {
            throw ServiceError.invalid("A batch holds at most 100 operations.").atIndex(99);
        }
        List<WriteOperation> writes = new ArrayList<>();
        Set<StoredKey> seen = new HashSet<>();
        for (HttpRequest request : requests) {
            try {
                WriteOperation write = WriteOperation.of(request);
                write.authorize(grant);
                WriteOperation first = writes.isEmpty() ? write : writes.get(0);
                if (!first.table().equalsIgnoreCase(write.table())
                        || !first.key().partition().equals(write.key().partition())) {
                    throw ServiceError.bad("CommandsInBatchActOnDifferentPartitions", "A batch acts on one partition.");
                }
                if (!seen.add(write.key())) {
                    throw ServiceError.bad("InvalidDuplicateRow", "A batch names each row once.");
                }
                writes.add(write);
            } catch (ServiceError error) {
                throw error.atIndex(writes.size());
            }
        }
        return writes;
    }

    private static List<HttpResponse> apply(List<WriteOperation> writes, Account account, CapacityMeter capacity) {
        StoredTable table;
        try {
            table = account.table(writes.get(0).table());
        } catch (ServiceError error) {
            throw error.atIndex(0);
        }
        capacity.admitAndCharge(table.name(), writes.get(0).key().partition(), writes.size());
        return table.write(rows -> {
            List<@Nullable StoredRow> outcomes = new ArrayList<>();
            for (WriteOperation write : writes) {
                try {
                    outcomes.add(write.outcome(rows.get(write.key()), account.nextTimestamp()));
                } catch (ServiceError error) {
                    // Storage was recorded leaving the index out for a lone operation.
                    throw writes.size() == 1 ? error : error.atIndex(outcomes.size());
                }
            }
            List<HttpResponse> responses = new ArrayList<>();
            for (int i = 0; i < writes.size(); i++) responses.add(writes.get(i).commit(rows, outcomes.get(i)));
            return responses;
        });
    }

    private static List<HttpRequest> parse(HttpRequest request) {
        try {
            List<InputStream> changesets = parts(request.headerOrEmpty("Content-Type"), request.body());
            if (changesets.size() != 1) throw ServiceError.invalid("A batch holds one changeset.");
            InputStream changeset = changesets.get(0);
            String type = HttpRequest.readHeaders(changeset).getOrDefault("Content-Type", "");
            List<HttpRequest> requests = new ArrayList<>();
            for (InputStream part : parts(type, changeset.readAllBytes())) {
                HttpRequest.readHeaders(part);
                HttpRequest inner = HttpRequest.readHead(part);
                inner.setBody(part.readAllBytes());
                requests.add(inner);
            }
            return requests;
        } catch (IOException e) {
            throw ServiceError.invalid("A part of the batch is cut short.");
        }
    }

    private static List<InputStream> parts(String contentType, byte[] body) {
        Matcher boundary = BOUNDARY.matcher(contentType);
        if (!boundary.matches()) throw ServiceError.invalid("A batch and its changeset must be multipart/mixed.");
        String text = "\n" + new String(body, ISO_8859_1);
        String delimiter = "\n--" + boundary.group(1);
        List<InputStream> parts = new ArrayList<>();
        int at = text.indexOf(delimiter);
        while (at >= 0 && !text.startsWith("--", at + delimiter.length())) {
            int start = text.indexOf('\n', at + 1);
            at = start < 0 ? -1 : text.indexOf(delimiter, start);
            // The line feed put before the text shifts every index by one.
            if (at >= 0) parts.add(new ByteArrayInputStream(body, start, at - start));
        }
        if (at < 0) throw ServiceError.invalid("The batch has no closing boundary.");
        return parts;
    }
}
