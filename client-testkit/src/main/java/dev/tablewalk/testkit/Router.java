package dev.tablewalk.testkit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a request into the operation that it names. */
final class Router {
    private Router() {}

    static Answer route(Ask ask, Account account, Dice dice) {
        Grant grant = Signatures.check(ask, dice.now());
        if (ask.parameter("comp") != null) {
            throw new Refusal(
                    501, "NotImplemented", "The embedded service has no access policies, properties or stats.");
        }
        Resource resource = Resource.of(ask);
        if (resource.name().equals("$batch") && ask.method.equals("POST")) return Batch.run(ask, account, grant);
        if (ask.method.equals("GET") && !ask.format().contains("json")) {
            throw new Refusal(415, "AtomFormatNotSupported", "Ask for application/json.");
        }
        if (resource.name().equals("Tables")) return tables(ask, resource.listed(), account, grant, dice);
        if (!ask.method.equals("GET")) {
            Mutation write = Mutation.of(ask);
            grant.require(write);
            return account.table(write.table())
                    .write(rows -> write.commit(rows, write.outcome(rows.get(write.key()), account.nextTimestamp())));
        }
        Key key = resource.key();
        grant.require(resource.name(), "r", key);
        StoredTable table = account.table(resource.name());
        if (key == null) return Reads.query(ask, table, grant, dice);
        return Reads.entity(
                200, ask, table.read(rows -> Optional.ofNullable(rows.get(key))).orElseThrow(Refusal::notFound));
    }

    private static Answer tables(Ask ask, @Nullable String name, Account account, Grant grant, Dice dice) {
        if (ask.method.equals("GET")) {
            grant.requireOnTables("l");
            if (name == null) return Reads.tables(ask, account, dice);
            return account.tablesFrom(name).stream()
                    .limit(1)
                    .filter(table -> table.name.equalsIgnoreCase(name))
                    .map(table -> Answer.json(200, Reads.tableJson(table)))
                    .findFirst()
                    .orElseThrow(Refusal::notFound);
        }
        if (ask.method.equals("DELETE") && name != null) {
            grant.requireOnTables("d");
            account.delete(name, dice.faults.deletionTime);
            return new Answer(204);
        }
        if (ask.method.equals("POST") && name == null) {
            grant.requireOnTables("acw");
            if (!(RowJson.read(ask.body).get("TableName") instanceof String wanted)) {
                throw Refusal.bad("PropertiesNeedValue", "TableName needs a value.");
            }
            StoredTable table = account.create(wanted);
            return ask.wantsContent() ? Answer.json(201, Reads.tableJson(table)) : new Answer(204);
        }
        throw new Refusal(405, "UnsupportedHttpVerb", "The resource does not support " + ask.method + ".");
    }
}
