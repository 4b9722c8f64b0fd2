package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.PortalAddresses;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void whatThePortalShowsWorksOrSaysWhatToChange() {
        List<Function<String, TableService>> ways = List.of(
                TableService::fromConnectionString,
                url -> TableService.builder().endpoint(url).build(),
                url -> TableService.fromConnectionString("TableEndpoint=" + url));
        for (Function<String, TableService> way : ways) {
            PortalAddresses.WORKING.forEach((pasted, endpoint) ->
                    assertThat(way.apply(pasted).endpoint()).hasToString(endpoint));
            PortalAddresses.REFUSED.forEach((pasted, advice) -> assertThatIllegalArgumentException()
                    .as(pasted)
                    .isThrownBy(() -> way.apply(pasted))
                    .withMessageContaining(advice)
                    .withMessageNotContaining("S3cret"));
        }
    }

    @Test
    void cosmosIsKnownByItsAddressOrByASetting() {
        String key = "AccountName=shop;AccountKey=" + Azurite.KEY + ";TableEndpoint=";
        for (String rest : List.of(
                "https://shop.table.cosmos.azure.com:443/;",
                "https://shop.table.cosmos.azure.com/orders",
                "http://emulator:8902;dialect=cosmos")) {
            assertThat(TableService.fromConnectionString(key + rest)
                            .table("orders")
                            .dialect())
                    .isEqualTo(Dialect.COSMOS);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableService.fromConnectionString(key + "http://emulator;Dialect=Kosmos"))
                .withMessageContaining("neither Cosmos nor Storage");
    }
}
