package dev.tablewalk.examples;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.TokenProvider;

/** Signs in with any credential of azure-identity, such as a managed identity. */
public final class Entra {
    private Entra() {}

    // snippet: entra
    public static Credential adapt(TokenCredential azure) {
        return Credential.bearer((scope, tenant) -> {
            AccessToken token = azure.getTokenSync(
                    new TokenRequestContext().addScopes(scope).setTenantId(tenant));
            return new TokenProvider.Token(
                    token.getToken(), token.getExpiresAt().toInstant());
        });
    }
    // end
}
