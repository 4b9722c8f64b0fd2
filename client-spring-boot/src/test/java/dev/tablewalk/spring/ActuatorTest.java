package dev.tablewalk.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.mapper.MappedBulkWriter;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.test.simple.SimpleSpan;
import io.micrometer.tracing.test.simple.SimpleTracer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

class ActuatorTest extends StarterTest {
    /** By reflection, since the types differ between Spring Boot 3 and 4. */
    static String health(ApplicationContext context) throws ReflectiveOperationException {
        Object indicator = context.getBean("tablewalkHealthIndicator");
        return indicator
                .getClass()
                .getInterfaces()[0]
                .getMethod("health")
                .invoke(indicator)
                .toString();
    }

    @Test
    void healthWorksWithASignatureForPartOfOneTable(EmbeddedTableService server) {
        Table orders =
                TableService.fromConnectionString(server.connectionString()).table("orders");
        String sas = orders.sas(TableSas.of("r", Instant.now().plusSeconds(600)).partitions("m", "n"));
        ApplicationContextRunner signed = bare.withPropertyValues(
                "tablewalk.connection-string=" + orders.uri() + "?" + sas, "tablewalk.health.timeout=500ms");
        signed.run(context -> assertThat(health(context)).startsWith("DOWN").contains("TableNotFound"));
        orders.create();
        signed.run(context -> assertThat(health(context)).startsWith("UP").doesNotContain("sig"));
        signed.withPropertyValues(ORDERS).run(context -> {
            assertThat(health(context)).startsWith("UP");
            server.outage(Outage.SILENCE, Duration.ofMinutes(1));
            assertThat(health(context)).startsWith("DOWN").contains("TimedOut");
        });
    }

    @Test
    void healthNeedsNoTableAndCanBeTurnedOff(EmbeddedTableService server) {
        connect(bare, server).run(context -> {
            assertThat(health(context)).startsWith("UP");
            server.faults(Faults.none().clockOffset(Duration.ofHours(1)));
            assertThat(health(context)).startsWith("DOWN").contains("AuthenticationFailed");
        });
        embedded.withPropertyValues("management.health.tablewalk.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean("tablewalkHealthIndicator"));
    }

    @Test
    void everySpanHasTheCallersAsItsParent() {
        SimpleTracer tracer = new SimpleTracer();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
        embedded.withPropertyValues(ORDERS)
                .withBean(ObservationRegistry.class, () -> registry)
                .run(context -> {
                    MappedTable<Order> orders = table(context, Order.class);
                    context.getBean(EmbeddedTableService.class)
                            .faults(Faults.seeded(1).throttling(1).atMost(2));
                    tracer.getSpans().clear();
                    Observation.createNotStarted("caller", registry).observe(() -> {
                        try (MappedBulkWriter<Order> out = orders.bulkWriter()) {
                            for (int i = 0; i < 2500; i++) out.insert(new Order("shop" + i % 5, "id" + i, "title"));
                        }
                        assertThat(orders.query()).hasSize(2500);
                        assertThat(orders.deleteAll(orders.query().scan())).isEqualTo(2500);
                        assertThat(orders.get("shop", "missing")).isEmpty();
                    });
                    List<SimpleSpan> spans = List.copyOf(tracer.getSpans());
                    List<SimpleSpan> requests = spans.subList(1, spans.size());
                    assertThat(requests)
                            .extracting(span -> span.context().parentId())
                            .containsOnly(spans.get(0).context().spanId());
                    assertThat(requests)
                            .extracting(SimpleSpan::getName)
                            .containsOnly("transact orders", "query orders", "get orders");
                    assertThat(requests)
                            .filteredOn(span -> span.getError() != null)
                            .extracting(span -> span.getTags().get("code"))
                            .containsExactly("ServerBusy", "ServerBusy");
                });
    }

    @Test
    void gaugesShowThePaceOfJobs() {
        embedded.run(context -> {
            MeterRegistry meters = new SimpleMeterRegistry();
            context.getBean("tablewalkPaceMetrics", MeterBinder.class).bindTo(meters);
            assertThat(meters.get("tablewalk.jobs.held").gauges())
                    .extracting(Gauge::value)
                    .containsExactly(0.0, 0.0);
            Table table = context.getBean(TableService.class).table("paced");
            table.create();
            try (BulkWriter out = table.bulk().maxRowsPerSecond(1000).build()) {
                for (int i = 0; i < 500; i++) {
                    out.upsert(Entity.builder("p", "r" + i).build());
                }
            }
            assertThat(meters.get("tablewalk.jobs.rate").gauge().value()).isPositive();
            assertThat(meters.get("tablewalk.jobs.held")
                            .tag("by", "cap")
                            .gauge()
                            .value())
                    .isOne();
            assertThat(meters.get("tablewalk.jobs.held")
                            .tag("by", "service")
                            .gauge()
                            .value())
                    .isZero();
        });
    }
}
