package dev.tablewalk.internal.auth;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.wire.Endpoint;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.TableException;
import java.time.InstantSource;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The credential of the moment, and its token if it has one. Thread-safe. */
public final class CredentialSource {
    private final Supplier<? extends Credential> source;
    private final InstantSource clock;
    private final String usualScope;
    private final AtomicReference<@Nullable BearerTokenCache> cache = new AtomicReference<>();
    private final TenantChoice tenants = new TenantChoice();

    public CredentialSource(
            Supplier<? extends Credential> source, Endpoint endpoint, Dialect dialect, InstantSource clock) {
        this.source = source;
        this.clock = clock;
        String host = endpoint.url().host();
        String cloud = host.endsWith(".cn")
                ? "cn"
                : host.endsWith(".usgovcloudapi.net") || host.endsWith(".azure.us") ? "us" : "com";
        // Storage has one scope in every cloud. Only that of Cosmos DB follows the cloud.
        usualScope = dialect == Dialect.COSMOS
                ? "https://cosmos.azure." + cloud + "/.default"
                : "https://storage.azure.com/.default";
    }

    public static void requireSafe(Credential credential, Endpoint endpoint) {
        if (credential instanceof Credential.Bearer && !endpoint.url().isHttps()) {
            throw new IllegalArgumentException("A bearer token is sent only over HTTPS, and " + endpoint + " is not");
        }
    }

    /** For signing a SAS. */
    public Credential.SharedKey sharedKey() {
        if (source.get() instanceof Credential.SharedKey key) return key;
        throw new IllegalStateException(
                "Making a shared access signature needs the account key, and this client has another credential");
    }

    public SigningTicket ticket(Endpoint endpoint, long waitNanos) {
        Credential credential = requireNonNull(source.get(), "The supplier of credentials returned null");
        requireSafe(credential, endpoint);
        if (!(credential instanceof Credential.Bearer bearer)) return new SigningTicket(endpoint, credential, "");
        try {
            return new SigningTicket(endpoint, credential, cache(bearer).token(waitNanos));
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } catch (TimeoutException e) {
            throw noToken(bearer, "the deadline passed while another thread waited for the provider");
        } catch (ExecutionException e) {
            // The provider's own message is only attached, since we cannot know what it holds.
            Throwable thrown = requireNonNull(e.getCause());
            AuthenticationException failure = noToken(
                    bearer, "the provider ended with " + thrown.getClass().getName());
            failure.addSuppressed(thrown);
            throw failure;
        }
    }

    private AuthenticationException noToken(Credential.Bearer bearer, String why) {
        return new AuthenticationException(
                "No token could be had for " + bearer.scope().orElse(usualScope) + ": " + why,
                new TableException.Details(0, ErrorCodes.NO_TOKEN));
    }

    /** Says whether a second try, with a new token, may fare better. */
    public boolean rejected(SigningTicket ticket, @Nullable String challenge) {
        if (!(ticket.credential() instanceof Credential.Bearer bearer)) return false;
        cache(bearer).rejected(ticket.token(), challenge);
        return true;
    }

    /** Hears that the service took a ticket's credential, and whether it allowed the request. */
    public void answered(SigningTicket ticket, boolean allowed) {
        if (ticket.credential() instanceof Credential.Bearer bearer) {
            cache(bearer).answered(ticket.token(), allowed);
        }
    }

    private BearerTokenCache cache(Credential.Bearer bearer) {
        String scope = bearer.scope().orElse(usualScope);
        return requireNonNull(cache.updateAndGet(
                current -> current != null && current.provider.equals(bearer.provider()) && current.scope.equals(scope)
                        ? current
                        : new BearerTokenCache(bearer.provider(), scope, tenants, clock)));
    }
}
