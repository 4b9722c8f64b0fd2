package dev.tablewalk.admin;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EntityKey;
import java.time.Instant;
import java.util.Locale;

/**
 * The terms of a shared access signature for one table's rows. Immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * String token = orders.sas(TableSas.of("r", expiry).partitions("acme", "acme"));
 * }</pre>
 */
public final class TableSas {
    private final SasTerms terms;

    private TableSas(SasTerms terms) {
        this.terms = terms;
    }

    /** With some of the permissions {@code raud}: read, add, update, delete. An upsert needs both a and u. */
    public static TableSas of(String permissions, Instant expiry) {
        return new TableSas(SasTerms.NONE).permissions(permissions).expiresAt(expiry);
    }

    /** On the terms of a stored policy. Add only those that it leaves out. */
    public static TableSas ofPolicy(String id) {
        if (id.isEmpty()) throw new IllegalArgumentException("A policy's id cannot be empty");
        return new TableSas(SasTerms.NONE.with("si", id));
    }

    /** Some of {@code raud}. */
    public TableSas permissions(String letters) {
        return new TableSas(terms.letters("sp", letters, "raud"));
    }

    /** Cut to seconds. */
    public TableSas expiresAt(Instant time) {
        return new TableSas(terms.time("se", time));
    }

    /** Best left out or set well back: the service's clock may be behind yours. */
    public TableSas startsAt(Instant time) {
        return new TableSas(terms.time("st", time));
    }

    /** Only these partitions, both ends included, in place of any earlier range. Queries are silently narrowed to them. */
    public TableSas partitions(String first, String last) {
        if (first.compareTo(last) > 0) {
            throw new IllegalArgumentException(
                    "The range is backwards: " + Text.quote(first) + " sorts after " + Text.quote(last));
        }
        return range(first, "", upperBound(last), "");
    }

    /** Only this partition and those after it, in place of any earlier range. */
    public TableSas partitionsFrom(String first) {
        return range(first, "", "", "");
    }

    /** Only the rows from one key to another, both included, in place of any earlier range. */
    public TableSas rows(EntityKey first, EntityKey last) {
        if (first.compareTo(last) > 0) {
            throw new IllegalArgumentException("The range is backwards: " + first + " sorts after " + last);
        }
        return range(first.partitionKey(), first.rowKey(), upperBound(last.partitionKey()), upperBound(last.rowKey()));
    }

    /** Only this row and those after it, in place of any earlier range. */
    public TableSas rowsFrom(EntityKey first) {
        return range(first.partitionKey(), first.rowKey(), "", "");
    }

    private TableSas range(String firstPartition, String firstRow, String lastPartition, String lastRow) {
        if (firstPartition.isEmpty() && !firstRow.isEmpty()) {
            throw new IllegalArgumentException(
                    "A signature's range cannot start inside the empty partition: its key is signed as no bound at all");
        }
        return new TableSas(terms.with("spk", Keys.requireLegal(firstPartition))
                .with("epk", lastPartition)
                .with("srk", Keys.requireLegal(firstRow))
                .with("erk", lastRow));
    }

    private static String upperBound(String key) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException(
                    "An empty key cannot end a signature's range: it is signed as no bound at all, so its holder could drop it");
        }
        return Keys.requireLegal(key);
    }

    /** Only from this IPv4 address, or from {@code low-high}. */
    public TableSas addresses(String range) {
        return new TableSas(terms.addresses(range));
    }

    /** Refuses plain HTTP. */
    public TableSas httpsOnly() {
        return new TableSas(terms.with("spr", "https"));
    }

    /** The query string, which is a secret. {@code Table.sas} does this with the client's own key. */
    public String sign(String table, Credential.SharedKey key) {
        String resource = "/table/" + key.accountName() + "/" + table.toLowerCase(Locale.ROOT);
        return terms.with("tn", table)
                .query(key.sign(terms.lines("sp", "st", "se") + "\n" + resource + "\n"
                        + terms.lines("si", "sip", "spr", "sv", "spk", "srk", "epk", "erk")));
    }
}
