package dev.tablewalk.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
final class Batch {
    private static final Pattern BOUNDARY = Pattern.compile("multipart/mixed; ?boundary=\"?([^\";]+)\"?");

    private Batch() {}

    static Answer run(Ask ask, Account account, Grant grant) {
        List<Ask> asks = parse(ask);
        List<Answer> answers;
        try {
            answers = asks.isEmpty() ? List.of() : apply(check(asks, grant), account);
        } catch (Refusal refusal) {
            answers = List.of(refusal.answer());
        }
        String outer = "batchresponse_" + UUID.randomUUID();
        String inner = "changesetresponse_" + UUID.randomUUID();
        Answer reply = new Answer(202).header("Content-Type", "multipart/mixed; boundary=" + outer);
        reply.append("--" + outer + "\r\nContent-Type: multipart/mixed; boundary=" + inner + "\r\n\r\n");
        for (Answer answer : answers) {
            reply.append(
                    "--" + inner + "\r\nContent-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n"
                            + answer.header("DataServiceVersion", "3.0;").head());
            reply.body.addAll(answer.body);
            reply.append("\r\n");
        }
        return reply.append("--" + inner + "--\r\n--" + outer + "--\r\n");
    }

    private static List<Mutation> check(List<Ask> asks, Grant grant) {
        if (asks.size() > 100) {
            throw Refusal.invalid("A batch holds at most 100 operations.").atIndex(99);
        }
        List<Mutation> writes = new ArrayList<>();
        Set<Key> seen = new HashSet<>();
        for (Ask ask : asks) {
            try {
                Mutation write = Mutation.of(ask);
                grant.require(write);
                Mutation first = writes.isEmpty() ? write : writes.get(0);
                if (!first.table().equalsIgnoreCase(write.table())
                        || !first.key().partition().equals(write.key().partition())) {
                    throw Refusal.bad("CommandsInBatchActOnDifferentPartitions", "A batch acts on one partition.");
                }
                if (!seen.add(write.key())) throw Refusal.bad("InvalidDuplicateRow", "A batch names each row once.");
                writes.add(write);
            } catch (Refusal refusal) {
                throw refusal.atIndex(writes.size());
            }
        }
        return writes;
    }

    private static List<Answer> apply(List<Mutation> writes, Account account) {
        StoredTable table;
        try {
            table = account.table(writes.get(0).table());
        } catch (Refusal refusal) {
            throw refusal.atIndex(0);
        }
        return table.write(rows -> {
            List<@Nullable Row> outcomes = new ArrayList<>();
            for (Mutation write : writes) {
                try {
                    outcomes.add(write.outcome(rows.get(write.key()), account.nextTimestamp()));
                } catch (Refusal refusal) {
                    // Storage was recorded leaving the index out for a lone operation.
                    throw writes.size() == 1 ? refusal : refusal.atIndex(outcomes.size());
                }
            }
            List<Answer> answers = new ArrayList<>();
            for (int i = 0; i < writes.size(); i++) answers.add(writes.get(i).commit(rows, outcomes.get(i)));
            return answers;
        });
    }

    private static List<Ask> parse(Ask ask) {
        try {
            List<InputStream> changesets = parts(ask.headerOrEmpty("Content-Type"), ask.body);
            if (changesets.size() != 1) throw Refusal.invalid("A batch holds one changeset.");
            InputStream changeset = changesets.get(0);
            String type = Ask.readHeaders(changeset).getOrDefault("Content-Type", "");
            List<Ask> asks = new ArrayList<>();
            for (InputStream part : parts(type, changeset.readAllBytes())) {
                Ask.readHeaders(part);
                Ask inner = Ask.readHead(part);
                inner.body = part.readAllBytes();
                asks.add(inner);
            }
            return asks;
        } catch (IOException e) {
            throw Refusal.invalid("A part of the batch is cut short.");
        }
    }

    private static List<InputStream> parts(String contentType, byte[] body) {
        Matcher boundary = BOUNDARY.matcher(contentType);
        if (!boundary.matches()) throw Refusal.invalid("A batch and its changeset must be multipart/mixed.");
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
        if (at < 0) throw Refusal.invalid("The batch has no closing boundary.");
        return parts;
    }
}
