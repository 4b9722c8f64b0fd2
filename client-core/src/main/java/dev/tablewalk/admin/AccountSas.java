package dev.tablewalk.admin;

import dev.tablewalk.http.Credential;
import java.time.Instant;

/** The terms of a shared access signature for all of an account's tables. Immutable; each method returns a changed copy. */
public final class AccountSas {
    private final SasTerms terms;

    private AccountSas(SasTerms terms) {
        this.terms = terms;
    }

    /**
     * A signature on these terms.
     *
     * @param permissions some of {@code rwdlacu}: read, write, delete, list, add, create, update
     * @param resourceTypes some of {@code sco}: the service's settings, tables, entities
     */
    public static AccountSas of(String permissions, String resourceTypes, Instant expiry) {
        return new AccountSas(SasTerms.NONE
                .with("ss", "t")
                .letters("srt", resourceTypes, "sco")
                .letters("sp", permissions, "rwdlacu")
                .time("se", expiry));
    }

    /** See {@link TableSas#startsAt}. */
    public AccountSas startsAt(Instant time) {
        return new AccountSas(terms.time("st", time));
    }

    /** See {@link TableSas#addresses}. */
    public AccountSas addresses(String range) {
        return new AccountSas(terms.addresses(range));
    }

    /** Refuses plain HTTP. */
    public AccountSas httpsOnly() {
        return new AccountSas(terms.with("spr", "https"));
    }

    /** The query string, which is a secret. {@code TableService.sas} does this with the client's own key. */
    public String sign(Credential.SharedKey key) {
        return terms.query(key.sign(
                key.accountName() + "\n" + terms.lines("sp", "ss", "srt", "st", "se", "sip", "spr", "sv") + "\n"));
    }
}
