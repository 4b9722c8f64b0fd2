package dev.tablewalk.spring;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import dev.tablewalk.http.TokenProvider;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Signs in with the application's azure-identity credential. The starter never makes one by itself. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(TokenCredential.class)
final class EntraConfiguration {
    @Bean
    ServiceSettings.Entra tablewalkEntra(ObjectProvider<TokenCredential> credentials) {
        return new ServiceSettings.Entra(
                () -> Optional.ofNullable(credentials.getIfAvailable()).map(EntraConfiguration::adapt));
    }

    private static TokenProvider adapt(TokenCredential credential) {
        return (scope, tenant) -> {
            AccessToken token = credential.getTokenSync(
                    new TokenRequestContext().addScopes(scope).setTenantId(tenant));
            return new TokenProvider.Token(
                    token.getToken(), token.getExpiresAt().toInstant());
        };
    }
}
