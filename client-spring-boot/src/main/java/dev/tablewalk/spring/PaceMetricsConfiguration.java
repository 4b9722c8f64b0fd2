package dev.tablewalk.spring;

import dev.tablewalk.TableService;
import dev.tablewalk.model.Pace;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.Locale;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Shows the pace of the service's jobs as gauges, if the application has Micrometer's meters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterBinder.class)
final class PaceMetricsConfiguration {
    @Bean
    MeterBinder tablewalkPaceMetrics(ObjectProvider<TableService> services) {
        // The service needs the observations, which need the meters. So it is looked up only when a gauge is read.
        return registry -> {
            Gauge.builder("tablewalk.jobs.rate", () -> pace(services).rowsPerSecond())
                    .description("Rows a second that jobs read and write")
                    .register(registry);
            for (Pace.Limit limit : List.of(Pace.Limit.SERVICE, Pace.Limit.CAP)) {
                Gauge.builder("tablewalk.jobs.held", () -> pace(services).heldBy() == limit ? 1 : 0)
                        .description("1 while this limit makes jobs wait")
                        .tag("by", limit.name().toLowerCase(Locale.ROOT))
                        .register(registry);
            }
        };
    }

    private static Pace pace(ObjectProvider<TableService> services) {
        return services.getObject().pace();
    }
}
