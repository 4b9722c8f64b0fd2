package dev.tablewalk.mapper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.TableService;
import dev.tablewalk.model.Filter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldTest {
    record Address(String city, Optional<Integer> floor) {}

    record Order(
            @PartitionKey String tenant,
            boolean isPaid,
            @Flatten Address address,
            Optional<String> note) {}

    static class Bean {
        @PartitionKey
        private String id;

        private boolean active;
        private String xPos;

        public boolean isActive() {
            return active;
        }

        public String getXPos() {
            return xPos;
        }
    }

    @Test
    void anAccessorNamesItsField() {
        assertThat(Stream.of(
                                Field.of(Order::isPaid),
                                Field.of(Order::address).then(Address::city),
                                Field.of(Bean::isActive),
                                Field.of(Bean::getXPos))
                        .map(Field::name))
                .containsExactly("isPaid", "address.city", "active", "xPos");
        assertThat(Field.of(Order::note).eq(Optional.of("x")))
                .isEqualTo(Field.ofOptional(Order::note).eq("x"))
                .isEqualTo(Filter.eq("note", "x"));
        assertThat(Attribute.of("zip", String.class, Address::city).field().eq("1"))
                .isEqualTo(Filter.eq("zip", "1"));
    }

    @Test
    void whatIsNoAccessorIsRefused() {
        String captured = "x";
        for (Field.Getter<Order, ?> getter :
                List.<Field.Getter<Order, ?>>of(order -> order.tenant(), String::valueOf, captured::equals)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Field.of(getter))
                    .withMessageContaining("reference to an accessor");
        }
        MappedTable<Order> orders = MappedTable.of(
                TableService.fromConnectionString("UseDevelopmentStorage=true").table("unused"), Order.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.query().where(Field.of(Order::toString).eq("x")))
                .withMessageContaining("no stored field \"toString\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        orders.query().where(Field.of(Order::total).eq(5L)).select(Field.of(Order::total)) | true
        orders.patch("t").set(total, 5L) | true
        Field.of(Order::totl) | false
        Field.of(Order::total).eq("5") | false
        Field.of(Order::total).in(java.util.List.of("5")) | false
        orders.patch("t").set(total, "5") | false
        orders.patch("t").set(Field.of(Other::total), 5L) | false
        """)
    void aWrongNameOrValueDoesNotCompile(String expression, boolean compiles, @TempDir Path folder) throws IOException {
        Path source = Files.writeString(
                folder.resolve("Use.java"),
                "import dev.tablewalk.mapper.*; class Use { record Order(long total) {} record Other(long total) {}"
                        + " Object use(MappedTable<Order> orders, Field<Order, Long> total) { return " + expression
                        + "; } }");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int exit = javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        assertThat(exit == 0).as(errors.toString(UTF_8)).isEqualTo(compiles);
    }
}
