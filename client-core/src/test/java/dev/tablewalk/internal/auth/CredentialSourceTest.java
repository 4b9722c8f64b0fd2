package dev.tablewalk.internal.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.internal.wire.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing connects: a ticket only asks the provider. */
class CredentialSourceTest {
    final List<String> scopes = new ArrayList<>();
    final TokenProvider provider = (scope, tenant) -> {
        scopes.add(scope);
        return new TokenProvider.Token("token", Instant.MAX);
    };

    @ParameterizedTest
    @CsvSource({
        "a.table.core.windows.net,storage.azure.com",
        "a.table.core.chinacloudapi.cn,storage.azure.com",
        "a.table.core.usgovcloudapi.net,storage.azure.com",
        "a.table.cosmos.azure.com,cosmos.azure.com",
        "a.table.cosmos.azure.cn,cosmos.azure.cn",
        "a.table.cosmos.azure.us,cosmos.azure.us"
    })
    void onlyCosmosHasAScopeForEachCloud(String host, String audience) {
        Endpoint endpoint = Endpoint.parse("https://" + host);
        new CredentialSource(() -> Credential.bearer(provider), endpoint, endpoint.dialect(), Instant::now)
                .ticket(endpoint, 0);
        assertThat(scopes).containsExactly("https://" + audience + "/.default");
    }

    @Test
    void aScopeThatWasGivenWinsAndHasItsOwnToken() {
        Endpoint endpoint = Endpoint.parse("https://a.table.core.windows.net");
        Iterator<String> given = List.of("one", "one", "two").iterator();
        CredentialSource source = new CredentialSource(
                () -> Credential.bearer(provider, given.next()), endpoint, Dialect.STORAGE, Instant::now);
        while (given.hasNext()) source.ticket(endpoint, 0);
        assertThat(scopes).containsExactly("one", "two");
    }
}
