package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.tablewalk.Query;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.Filter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Two versions of a class on one table, as during a deploy. */
class ChangedClassTest extends MappedFixture {
    record Old(@PartitionKey String p, @RowKey String id, String note, Integer count) {}

    record Renamed(
            @PartitionKey String p,
            @RowKey String id,
            @Property(value = "Comment", formerly = "Note") String comment,
            Integer count) {}

    record RenamedForGood(@PartitionKey String p, @RowKey String id, String comment) {}

    record Widened(@PartitionKey String p, @RowKey String id, Long count) {}

    record Enlarged(
            @PartitionKey String p,
            @RowKey String id,
            @Large String note) {}

    @Kind("item")
    record Marked(@PartitionKey String p, @RowKey String id, String note) {}

    @Stamped
    sealed interface Event {}

    sealed interface Payment extends Event {}

    @Kind("refund")
    record Refund(@PartitionKey String p, @RowKey String id) implements Payment {}

    record Price(
            @PartitionKey(width = 4) int shop,
            @RowKey(width = 2) int id,
            BigDecimal amount,
            @Timestamp Instant at) {}

    record Dated(@PartitionKey String p, @Timestamp OffsetDateTime at) {}

    String comment() {
        return mapped(Renamed.class).get("p", "1").orElseThrow().comment();
    }

    @Test
    void anEditUnderAnyOfTheNamesIsKept() {
        mapped(Renamed.class).insert(new Renamed("p", "1", "first", 0));
        assertThat(mapped(Old.class).get("p", "1").orElseThrow().note()).isEqualTo("first");

        mapped(Old.class).upsert(new Old("p", "1", "by the old", 0));
        assertThat(comment()).isEqualTo("by the old");
        assertThat(mapped(Renamed.class).query().where(Filter.eq("comment", "first")))
                .isEmpty();
        mapped(Renamed.class).update("p", "1", old -> new Renamed("p", "1", old.comment(), 1));
        assertThat(stored("1")).containsEntry("Note", "by the old").containsEntry("Comment", "by the old");

        mapped(RenamedForGood.class).upsert(new RenamedForGood("p", "1", "by the next"));
        assertThat(comment()).isEqualTo("by the next");

        mapped(Old.class).upsert(new Old("p", "1", null, 1));
        assertThat(stored("1")).containsOnlyKeys("Count");
    }

    record Reusing(@PartitionKey String p, @RowKey String id, String comment, Map<String, Object> others) {}

    @Test
    void aLaterVersionCanRemoveTheFormerNameAlone() {
        mapped(Renamed.class).insert(new Renamed("p", "1", "kept", null));
        mapped(Reusing.class).update("p", "1", old -> new Reusing("p", "1", old.comment(), Map.of()));
        assertThat(stored("1")).isEqualTo(Map.of("Comment", "kept"));
    }

    @Test
    void whatAnEarlierReleaseLeftOfARenameStillReadsRight() {
        server.put("items", "p", "1", Map.of("Note", "before its patch", "Comment", "patched"));
        assertThat(comment()).isEqualTo("patched");

        mapped(Renamed.class).update("p", "1", same -> same);
        table.update("p", "1", row -> row.toBuilder().remove("Note").build());
        assertThat(comment()).isEqualTo("patched");
    }

    @Test
    void aWidenedNumberIsReadAndFoundByTheOlderVersionWhileItFits() {
        mapped(Widened.class).insert(new Widened("p", "1", 7L));
        assertThat(mapped(Old.class).query().where(Filter.eq("count", 7))).containsExactly(new Old("p", "1", null, 7));
        mapped(Old.class).update("p", "1", old -> new Old("p", "1", "n", old.count()));
        assertThat(stored("1")).containsEntry("Count", 7L);

        mapped(Widened.class).upsert(new Widened("p", "1", 1L << 40));
        assertThatThrownBy(() -> mapped(Old.class).get("p", "1")).hasMessageContaining("widen the field");
    }

    @Test
    void aLargeFieldsShortValuesStayReadableAndLeaveNothingOfLongerOnes() {
        mapped(Enlarged.class).insert(new Enlarged("p", "1", "secret".repeat(30_000)));
        assertThatThrownBy(() -> mapped(Old.class).get("p", "1")).hasMessageContaining("give the field @Large");

        String longest = "営".repeat(32_768);
        mapped(Enlarged.class)
                .patch("p", "1")
                .set(Field.of(Enlarged::note), longest)
                .run();
        assertThat(stored("1")).containsOnlyKeys("Note");
        assertThat(mapped(Old.class).get("p", "1").orElseThrow().note()).isEqualTo(longest);
    }

    @Test
    void rowsFromBeforeAKindAreRefusedWithTheStepThatMarksThem() {
        mapped(Old.class).insert(new Old("p", "1", "a", null));
        MappedTable<Marked> marked = mapped(Marked.class);

        assertThat(List.<ThrowingCallable>of(
                        () -> marked.get("p", "1"),
                        () -> marked.query().first(),
                        () -> marked.query().count(),
                        () -> marked.deleteIfExists("p", "1")))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(EntityDataException.class)
                        .hasMessageContaining("unmarked = OWN"));
    }

    @Test
    void aSelectionThatCouldEraseFieldsNeedsAnEtag() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mapped(Old.class).query().select("note"))
                .withMessageContainingAll("Old.count", "as(", "@ETag");
        assertThatIllegalArgumentException().isThrownBy(() -> mapped(Old.class).select(Field.of(Old::note)));
        assertThat(mapped(Old.class).query().select("note", "count")).isEmpty();
    }

    @Test
    void aClassIsStampedByAnyInterfaceAboveIt() {
        mapped(Refund.class).insert(new Refund("p", "1"));
        mapped(Payment.class).insert(new Refund("p", "2"));
        assertThat(table.query()).hasSize(2).allMatch(row -> row.has("TablewalkStamps"));
    }

    @Test
    void decimalsCompareByValue() {
        MappedTable<Price> prices = mapped(Price.class);
        prices.insert(new Price(7, 1, new BigDecimal("10.00"), null));
        prices.insert(new Price(7, 2, new BigDecimal("9"), null));
        Field<Price, BigDecimal> amount = Field.of(Price::amount);

        assertThat(prices.query().where(amount.eq(BigDecimal.TEN)).map(Price::id))
                .containsExactly(1);
        assertThat(prices.query().where(amount.ne(BigDecimal.TEN)).map(Price::id))
                .containsExactly(2);
        assertThat(prices.query().where(amount.lt(BigDecimal.TEN)).map(Price::id))
                .containsExactly(2);
    }

    @Test
    void aValueInPlaceOfAStoredKeyIsRefused() {
        Query<Price> prices = mapped(Price.class).query();
        assertThat(List.<ThrowingCallable>of(
                        () -> prices.partition("7"),
                        () -> prices.mergePartitions(List.of("0007", "8")),
                        () -> prices.rowKeys(KeyRange.equalTo("1")),
                        () -> prices.where(Filter.eq("PartitionKey", "7"))))
                .allSatisfy(call ->
                        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining("is no stored"));
        assertThat(prices.partition("0007")).isEmpty();
    }

    @Test
    void aTimestampTakesOtherTypes() {
        MappedTable<Dated> dated = mapped(Dated.class);
        dated.insert(new Dated("p", null));
        OffsetDateTime at = dated.get("p").orElseThrow().at();

        assertThat(at.toInstant())
                .isEqualTo(table.get("p", "").orElseThrow().timestamp().orElseThrow());
        assertThat(dated.query().where(Field.of(Dated::at).ge(at.withOffsetSameInstant(ZoneOffset.ofHours(9)))))
                .hasSize(1);
    }

    record Login(@PartitionKey String id, @JsonIgnore String password) {}

    @JsonIgnoreProperties("password")
    record Session(@PartitionKey String id, String password) {}

    record Decided(
            @PartitionKey String id,
            @Ignore @JsonIgnore String password,
            @Property("Hash") @JsonIgnore String hash) {}

    @Test
    void anotherMappersWishToLeaveAFieldOutIsNeverPassedOver() {
        for (Class<?> type : List.of(Login.class, Session.class)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> EntitySchema.of(type))
                    .withMessageContainingAll(".password", "JsonIgnore", "@Ignore");
        }
        assertThat(EntitySchema.of(Decided.class)
                        .toEntity(new Decided("a", "b", "c"))
                        .names())
                .containsExactly("Hash");
    }
}
