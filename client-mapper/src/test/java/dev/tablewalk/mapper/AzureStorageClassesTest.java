package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.microsoft.azure.storage.CloudStorageAccount;
import com.microsoft.azure.storage.table.CloudTable;
import com.microsoft.azure.storage.table.DynamicTableEntity;
import com.microsoft.azure.storage.table.TableOperation;
import com.microsoft.azure.storage.table.TableServiceEntity;
import dev.tablewalk.mapper.AzureStorageClasses.Account;
import dev.tablewalk.mapper.AzureStorageClasses.Annotated;
import dev.tablewalk.mapper.AzureStorageClasses.Article;
import dev.tablewalk.mapper.AzureStorageClasses.Boxed;
import dev.tablewalk.mapper.AzureStorageClasses.Converted;
import dev.tablewalk.mapper.AzureStorageClasses.Customer;
import dev.tablewalk.mapper.AzureStorageClasses.Encrypted;
import dev.tablewalk.mapper.AzureStorageClasses.OddAccessors;
import dev.tablewalk.mapper.AzureStorageClasses.OddNames;
import dev.tablewalk.mapper.AzureStorageClasses.Overriding;
import dev.tablewalk.mapper.AzureStorageClasses.Primitives;
import dev.tablewalk.mapper.AzureStorageClasses.Reading;
import dev.tablewalk.model.Entity;
import java.time.DayOfWeek;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AzureStorageClassesTest extends MappedFixture {
    CloudTable theirs;

    @BeforeEach
    void connectTheirs() throws Exception {
        theirs = CloudStorageAccount.parse(server.connectionString())
                .createCloudTableClient()
                .getTableReference("items");
    }

    static <T extends TableServiceEntity> Arguments filled(T object, Consumer<T> values, String... storedNames) {
        object.setPartitionKey("p");
        object.setRowKey("O'Neill 営");
        values.accept(object);
        return Arguments.of(Named.of(object.getClass().getSimpleName(), object), Set.of(storedNames));
    }

    static Stream<Arguments> objects() {
        Date date = new Date(1_709_211_900_123L);
        return Stream.of(
                filled(
                        new Customer(),
                        it -> {
                            it.setEmail("a@example.com");
                            it.setPhoneNumber("");
                        },
                        "Email",
                        "PhoneNumber"),
                filled(
                        new Primitives(),
                        it -> {
                            it.setTotal(1);
                            it.setRatio(2);
                            it.setData(new byte[] {0, -1});
                        },
                        "Count",
                        "Total",
                        "Ratio",
                        "Active",
                        "Data"),
                filled(
                        new Boxed(),
                        it -> {
                            it.setCount(Integer.MIN_VALUE);
                            it.setTotal(Long.MAX_VALUE);
                            it.setRatio(-1e300);
                            it.setActive(true);
                            it.setData(new Byte[] {1, -2});
                            it.setId(new UUID(1, 2));
                            it.setBorn(date);
                        },
                        "Count",
                        "Total",
                        "Ratio",
                        "Active",
                        "Data",
                        "Id",
                        "Born"),
                filled(
                        new Account(),
                        it -> {
                            it.setName("ann");
                            it.setLogins(2);
                            it.setPassword("secret");
                            it.setToken("secret");
                        },
                        "user_name",
                        "n"),
                filled(
                        new OddNames(),
                        it -> {
                            it.setURL("u");
                            it.setxCoord(4);
                            it.setEMail("e");
                            it.setSize2("L");
                            it.setLastModified("x");
                        },
                        "URL",
                        "xCoord",
                        "EMail",
                        "Size2"),
                filled(new OddAccessors(), it -> it.setKept("changed"), "Kept"));
    }

    static Stream<Arguments> derivedObjects() {
        Date date = new Date(1_709_211_900_123L);
        return Stream.of(
                filled(
                        new Article(),
                        it -> {
                            it.setCreated(date);
                            it.setAuthor("ann");
                            it.setTitle("t");
                        },
                        "CreatedAt",
                        "By",
                        "Title"),
                filled(
                        new Converted(),
                        it -> {
                            it.setDay(DayOfWeek.FRIDAY);
                            it.setTagList("a,b");
                        },
                        "DayName",
                        "TagList"),
                filled(new Reading(), it -> it.setRetries(0), "Device", "Retries"),
                filled(
                        new Annotated(),
                        it -> {
                            it.setText("short");
                            it.setSecret("secret");
                        },
                        "Text"));
    }

    Entity onlyRow() {
        return table.query().first().orElseThrow();
    }

    @ParameterizedTest
    @MethodSource({"objects", "derivedObjects"})
    <T extends TableServiceEntity> void eachClientReadsWhatTheOtherWroteAndBothStoreTheSame(
            T object, Set<String> storedNames) throws Exception {
        @SuppressWarnings("unchecked")
        Class<T> type = (Class<T>) object.getClass();
        MappedTable<T> ours = mapped(type);

        theirs.execute(TableOperation.insert(object));
        Entity byThem = onlyRow();
        assertThat(byThem.names()).containsExactlyInAnyOrderElementsOf(storedNames);
        T readByUs = ours.get("p", object.getRowKey()).orElseThrow();
        T readByThem = theirs.execute(TableOperation.retrieve("p", object.getRowKey(), type))
                .getResultAsType();
        assertThat(readByUs).usingRecursiveComparison().isEqualTo(readByThem);

        theirs.execute(TableOperation.delete(readByUs));
        ours.insert(object);
        assertThat(onlyRow()).isEqualTo(byThem);
        T again = theirs.execute(TableOperation.retrieve("p", object.getRowKey(), type))
                .getResultAsType();
        assertThat(again)
                .usingRecursiveComparison()
                .ignoringFields("etag", "timeStamp")
                .isEqualTo(readByThem);
        ours.replace(again);
        assertThat(onlyRow()).isEqualTo(byThem);
    }

    @Test
    void anAbsentPropertyLeavesTheInitialValueAndGettersNameFields() {
        server.put("items", "p", "1", Map.of("user_name", "ann", "URL", "u"));

        assertThat(mapped(Reading.class).get("p", "1").orElseThrow().getRetries())
                .isEqualTo(3);
        assertThat(mapped(Account.class)
                        .query()
                        .where(Field.of(Account::getName).eq("ann")))
                .hasSize(1);
        assertThat(mapped(OddNames.class)
                        .partition("p")
                        .query()
                        .where(Field.of(OddNames::getURL).eq("u")))
                .hasSize(1);
    }

    @Test
    void bothClientsWorkOnOneTable() throws Exception {
        // snippet: sidebyside
        theirs.execute(TableOperation.insert(new Customer("Harp", "Walter")));

        MappedTable<Customer> customers = MappedTable.of(table, Customer.class);
        Customer walter = customers.get("Harp", "Walter").orElseThrow();
        walter.setEmail("walter@example.com");
        customers.replace(walter);
        // end
        assertThat(onlyRow().properties()).isEqualTo(Map.of("Email", "walter@example.com"));
    }

    record Plain(
            @PartitionKey String id,
            @com.microsoft.azure.storage.table.Ignore String password) {}

    @Test
    void whatCannotBeMappedAlikeIsRefused() {
        Map.of(
                        Encrypted.class,
                        "encrypts it",
                        Overriding.class,
                        "leave it out",
                        Plain.class,
                        "leave it out",
                        DynamicTableEntity.class,
                        "its own writeEntity")
                .forEach((type, message) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> EntitySchema.of(type))
                        .withMessageContaining(message));
    }
}
