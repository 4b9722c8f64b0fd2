package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.support.Lifespan;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.util.Optional;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A mapped update that dies at any step, and is resumed, changes each object once and keeps its copies in step. */
@ExtendWith(EmbeddedTableExtension.class)
class ResumedUpdateTest {
    @Stamped
    record Price(
            @PartitionKey String shop,
            @RowKey int id,
            @CopyKey("byAmount") long amount) {
        Price inCents() {
            return new Price(shop, id, amount * 100);
        }
    }

    final OkHttpClient http = new OkHttpClient();
    String saved;

    /** Returns whether the run ended by itself. */
    boolean runFor(int steps, EmbeddedTableService server) {
        Lifespan life = new Lifespan(steps);
        Table table = TableService.builder()
                .connectionString(server.connectionString())
                .httpClient(http.newBuilder()
                        .addInterceptor(chain -> {
                            life.step();
                            try (Response reply = chain.proceed(chain.request())) {
                                ResponseBody body = reply.peekBody(Long.MAX_VALUE);
                                life.step();
                                return reply.newBuilder().body(body).build();
                            }
                        })
                        .build())
                .build()
                .table("prices");
        Checkpoint checkpoint = new Checkpoint() {
            @Override
            public Optional<String> load() {
                return Optional.ofNullable(saved);
            }

            @Override
            public void save(String state) {
                life.step();
                saved = state;
                life.step();
            }
        };
        MappedTable<Price> prices = MappedTable.of(table, Price.class);
        try {
            prices.updateAll(
                    prices.query()
                            .pageSize(5)
                            .scan()
                            .parallelism(2)
                            .checkpoint(checkpoint)
                            .skipIfComplete(),
                    Price::inCents);
        } catch (RuntimeException e) {
            if (!life.isOver()) throw e;
        }
        return !life.isOver();
    }

    @Test
    void itsStampsSettleEvenTheRowsThatOthersEditedSince(EmbeddedTableService server) {
        Table table =
                TableService.fromConnectionString(server.connectionString()).table("prices");
        table.create();
        MappedTable<Price> prices = MappedTable.of(table, Price.class);
        int steps = 0;
        for (boolean ended = false; !ended; steps++) {
            saved = null;
            server.clearRows();
            for (int id = 0; id < 9; id++) prices.insert(new Price("s" + id % 3, id, 1));

            ended = runFor(steps, server);
            prices.query().forEach(price -> prices.update(price.shop(), price.id(), same -> same));
            runFor(Integer.MAX_VALUE, server);

            assertThat(table.query())
                    .as("after %d steps", steps)
                    .hasSize(18)
                    .allMatch(row -> row.getLong("Amount") == 100);
        }
        assertThat(steps).isGreaterThan(12);
    }
}
