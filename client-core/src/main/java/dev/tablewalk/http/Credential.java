package dev.tablewalk.http;

import static java.util.Objects.requireNonNull;

import java.util.Base64;
import java.util.Optional;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/**
 * Proof of access. Immutable and thread-safe; {@code toString} shows no secret.
 *
 * <pre>{@code
 * TableService service = TableService.builder()
 *         .endpoint("https://acme.table.core.windows.net")
 *         .credential(Credential.sas(queryString))
 *         .build();
 * }</pre>
 */
public sealed interface Credential {
    /**
     * An account's name and its Base64 key.
     *
     * @throws IllegalArgumentException if either is malformed
     */
    static SharedKey sharedKey(String accountName, String accountKey) {
        return new SharedKey(accountName, accountKey);
    }

    /**
     * A ready shared access signature: the query string, with or without its leading question mark.
     *
     * @throws IllegalArgumentException if it has no signature
     */
    static Sas sas(String queryString) {
        return new Sas(queryString);
    }

    /** Microsoft Entra ID. Tokens are sent only over HTTPS. */
    static Bearer bearer(TokenProvider provider) {
        return new Bearer(provider, null);
    }

    /**
     * The same with a scope of your own, such as {@code https://account.table.core.windows.net/.default}.
     *
     * @throws IllegalArgumentException if the scope is empty or holds spaces
     */
    static Bearer bearer(TokenProvider provider, String scope) {
        if (!scope.matches("[!-~]+")) {
            throw new IllegalArgumentException("A scope is one word, like https://storage.azure.com/.default");
        }
        return new Bearer(provider, scope);
    }

    /** Tokens from a provider. */
    final class Bearer implements Credential {
        private final TokenProvider provider;

        private final @Nullable String scope;

        private Bearer(TokenProvider provider, @Nullable String scope) {
            this.provider = requireNonNull(provider);
            this.scope = scope;
        }

        /** The scope that was given, or empty if the endpoint decides. */
        public Optional<String> scope() {
            return Optional.ofNullable(scope);
        }

        /** Where the tokens come from. */
        public TokenProvider provider() {
            return provider;
        }

        @Override
        public String toString() {
            return "bearer tokens";
        }
    }

    /** An account key, which signs each request and never leaves this object. */
    final class SharedKey implements Credential {
        private final String accountName;
        private final byte[] key;

        private SharedKey(String accountName, String accountKey) {
            // Not echoed: swapped arguments would put the key here.
            if (!accountName.matches("[A-Za-z0-9-]{1,63}")) {
                throw new IllegalArgumentException("The account name may hold only letters, digits and hyphens");
            }
            this.accountName = accountName;
            try {
                key = Base64.getDecoder().decode(accountKey.replaceAll("\\s", ""));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("The account key is not Base64; copy it again, whole");
            }
            if (key.length == 0) throw new IllegalArgumentException("The account key is empty");
        }

        /** The account that the key belongs to. */
        public String accountName() {
            return accountName;
        }

        /** The Base64 of the text's HMAC-SHA256 under this key. */
        public String sign(String text) {
            return Base64.getEncoder().encodeToString(new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(text));
        }

        @Override
        public String toString() {
            return "shared key of " + accountName;
        }
    }

    /** A shared access signature, which travels in each request's URL. */
    final class Sas implements Credential {
        private final String queryString;

        private Sas(String text) {
            // A plus is Base64's here, never a space; and &amp; is how one survives an XML configuration file.
            queryString =
                    text.strip().replaceFirst("^\\?", "").replace("&amp;", "&").replace("+", "%2B");
            if (!queryString.matches("[!-~&&[^#?]]*") || !("&" + queryString).matches(".*&sig=[^&].*")) {
                throw new IllegalArgumentException(
                        "The shared access signature must be a query string with a sig parameter, like sv=...&sig=...");
            }
        }

        /** The secret itself, without a question mark. */
        public String queryString() {
            return queryString;
        }

        @Override
        public String toString() {
            return "shared access signature";
        }
    }
}
