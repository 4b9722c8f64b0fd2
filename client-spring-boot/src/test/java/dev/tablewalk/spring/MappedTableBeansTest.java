package dev.tablewalk.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.Json;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class MappedTableBeansTest extends StarterTest {
    record Shop(
            @Qualifier("orders") MappedTable<Order> current,
            @Qualifier("archive") MappedTable<Order> archive) {}

    @Test
    void tablesAreInjectedUnderTheirConfiguredNames() {
        embedded.withPropertyValues(
                        ORDERS,
                        "tablewalk.tables.archive.type=" + Order.class.getName(),
                        "tablewalk.tables.archive.name=Orders2020")
                .withUserConfiguration(Shop.class)
                .run(context -> {
                    Shop shop = context.getBean(Shop.class);
                    assertThat(List.of(
                                    shop.current.table().name(),
                                    shop.archive.table().name()))
                            .containsExactly("orders", "Orders2020");
                });
    }

    @Test
    void startingSendsNothingUnlessTablesAreToBeCreated(EmbeddedTableService server) {
        connect(bare, server)
                .withPropertyValues(ORDERS)
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(server.requestCount()).isZero();
        server.faults(Faults.seeded(1).lostReplies(1).atMost(1));
        connect(bare, server)
                .withPropertyValues(ORDERS, "tablewalk.create-tables=true")
                .run(context -> assertThat(table(context, Order.class).exists()).isTrue());
    }

    static class OwnTable {
        @Bean
        MappedTable<Order> own(TableService service) {
            return MappedTable.of(service.table("own"), Order.class);
        }
    }

    @Test
    void theApplicationsOwnTableWins() {
        embedded.withPropertyValues(ORDERS)
                .withUserConfiguration(OwnTable.class)
                .run(context ->
                        assertThat(table(context, Order.class).table().name()).isEqualTo("own"));
    }

    record Line(String itemName) {}

    record Invoice(
            @PartitionKey Locale market,
            Currency currency,
            @Json Line line) {}

    static class Conversions {
        @Bean
        Converter<Currency, String> currency() {
            return Converter.of(String.class, Currency::getCurrencyCode, Currency::getInstance);
        }

        @Bean
        KeyCodec<Locale> market() {
            return Keys.text().adapt(Locale::forLanguageTag, Locale::toLanguageTag);
        }

        @Bean
        ObjectMapper json() {
            return new ObjectMapper()
                    .setPropertyNamingStrategy(com.fasterxml.jackson.databind.PropertyNamingStrategies.SNAKE_CASE);
        }
    }

    static class SecondConverter {
        @Bean
        Converter<Currency, Integer> numeric() {
            return Converter.of(Integer.class, Currency::getNumericCode, code -> null);
        }
    }

    @Test
    void convertersAndCodecsArePickedUpButNotTheApplicationsJsonSettings() {
        embedded.withPropertyValues("tablewalk.tables.invoices.type=" + Invoice.class.getName())
                .withUserConfiguration(Conversions.class)
                .run(context -> {
                    MappedTable<Invoice> invoices = table(context, Invoice.class);
                    invoices.insert(new Invoice(Locale.FRENCH, Currency.getInstance("EUR"), new Line("tea")));
                    assertThat(invoices.table().query())
                            .containsExactly(Entity.builder("fr", "")
                                    .set("Currency", "EUR")
                                    .set("Line", "{\"itemName\":\"tea\"}")
                                    .build());
                });
        assertRefused(
                embedded.withUserConfiguration(Conversions.class, SecondConverter.class),
                "second Converter for java.util.Currency");
    }

    @Test
    void jsonThatWasStoredWithOtherSettingsNeedsThoseNamed() {
        Entity old = Entity.builder("fr", "")
                .set("Currency", "EUR")
                .set("Line", "{\"item_name\":\"tea\"}")
                .build();
        ApplicationContextRunner runner = embedded.withPropertyValues(
                        "tablewalk.tables.invoices.type=" + Invoice.class.getName())
                .withUserConfiguration(Conversions.class);
        runner.run(context -> assertThatThrownBy(
                        () -> table(context, Invoice.class).schema().fromEntity(old))
                .hasMessageContaining("item_name"));
        runner.withBean(MappingCustomizer.class, () -> options -> options.objectMapper(new Conversions().json()))
                .run(context -> assertThat(table(context, Invoice.class)
                                .schema()
                                .fromEntity(old)
                                .line())
                        .isEqualTo(new Line("tea")));
    }
}
