package dev.tablewalk.testkit.internal.auth;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.http.TimeText;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredPolicy;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a shared access signature, for a table or for the account. */
record SasChecker(HttpRequest request) {
    /** The service listens on loopback alone, so this is every client's address. */
    private static final long CLIENT_ADDRESS = address("127.0.0.1");

    Grant check(Instant now, Account account) {
        String table = request.parameter("tn");
        if (!AccountKey.sign(table == null ? accountText() : tableText(table)).equals(request.parameter("sig"))) {
            throw AccountKey.refused();
        }
        StoredPolicy policy = fields("si").isEmpty() ? new StoredPolicy("", null, null, null) : policy(table, account);
        Instant start = term("st", TimeText::parse, policy.start());
        Instant expiry = term("se", TimeText::parse, policy.expiry());
        String permissions = term("sp", text -> text, policy.permissions());
        if (permissions == null || expiry == null || now.isAfter(expiry) || (start != null && now.isBefore(start))) {
            throw AccountKey.refused();
        }
        if (fields("spr").equals("https")) throw Grant.denied("Protocol", "protocol");
        String[] addresses = fields("sip").split("-", -1);
        if (!fields("sip").isEmpty()
                && (CLIENT_ADDRESS < address(addresses[0])
                        || CLIENT_ADDRESS > address(addresses[addresses.length - 1]))) {
            throw Grant.denied("SourceIP", "source IP 127.0.0.1");
        }
        if (table != null) return new Grant(false, table, "o", permissions, keyRange());
        if (!fields("ss").contains("t")) throw Grant.denied("Service", "service");
        return new Grant(false, null, fields("srt"), permissions, Grant.ALL_KEYS);
    }

    /** It is looked up for each request, so removing a policy revokes its signatures at once. */
    private StoredPolicy policy(@Nullable String table, Account account) {
        return Optional.ofNullable(table).flatMap(account::find).stream()
                .flatMap(stored -> stored.policies().stream())
                .filter(policy -> policy.id().equals(fields("si")))
                .findFirst()
                .orElseThrow(AccountKey::refused);
    }

    private <T> @Nullable T term(String name, Function<String, T> parser, @Nullable T ofPolicy) {
        if (fields(name).isEmpty()) return ofPolicy;
        if (ofPolicy != null) {
            throw ServiceError.bad(
                    "InvalidQueryParameterValue", "The signature and its access policy both give " + name + ".");
        }
        return parser.apply(fields(name));
    }

    private String tableText(String table) {
        return fields("sp", "st", "se") + "\n" + (isSince("2015-02-21") ? "/table/" : "/") + Account.NAME + "/"
                + table.toLowerCase(Locale.ROOT) + "\n"
                + (isSince("2015-04-05") ? fields("si", "sip", "spr") : fields("si")) + "\n"
                + fields("sv", "spk", "srk", "epk", "erk");
    }

    private String accountText() {
        return Account.NAME + "\n" + fields("sp", "ss", "srt", "st", "se", "sip", "spr", "sv") + "\n"
                + (isSince("2020-12-06") ? fields("ses") + "\n" : "");
    }

    private boolean isSince(String version) {
        return fields("sv").compareTo(version) >= 0;
    }

    private KeyInterval keyRange() {
        StoredKey low = new StoredKey(fields("spk"), fields("srk"));
        String partition = request.parameter("epk");
        String row = request.parameter("erk");
        if (partition == null) return new KeyInterval(low, null);
        return new KeyInterval(
                low,
                row == null
                        ? new StoredKey(KeyInterval.after(partition), "")
                        : new StoredKey(partition, KeyInterval.after(row)));
    }

    private static long address(String text) {
        if (!text.matches("\\d{1,3}(\\.\\d{1,3}){3}")) throw AccountKey.refused();
        return Stream.of(text.split("\\.")).mapToLong(Long::parseLong).reduce(0, (high, low) -> high * 256 + low);
    }

    private String fields(String... names) {
        return Stream.of(names)
                .map(name -> requireNonNullElse(request.parameter(name), ""))
                .collect(Collectors.joining("\n"));
    }
}
