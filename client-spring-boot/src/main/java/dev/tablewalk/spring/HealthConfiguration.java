package dev.tablewalk.spring;

import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator. Spring Boot 4 moved its types to another package, so each version has its own adapter. */
@Configuration(proxyBeanMethods = false)
final class HealthConfiguration {
    private static final String BEAN = "tablewalkHealthIndicator";

    private static HealthProbe probe(
            TablewalkProperties properties, TableService service, ObjectProvider<MappedTable<?>> tables) {
        return new HealthProbe(properties, service, tables::stream);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
    @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("tablewalk")
    static final class Boot3 {
        @Bean(BEAN)
        @ConditionalOnMissingBean(name = BEAN)
        org.springframework.boot.actuate.health.HealthIndicator indicator(
                TablewalkProperties properties, TableService service, ObjectProvider<MappedTable<?>> tables) {
            HealthProbe probe = probe(properties, service, tables);
            return () -> {
                HealthProbe.Finding finding = probe.check();
                return org.springframework.boot.actuate.health.Health.status(finding.up() ? "UP" : "DOWN")
                        .withDetails(finding.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("tablewalk")
    static final class Boot4 {
        @Bean(BEAN)
        @ConditionalOnMissingBean(name = BEAN)
        org.springframework.boot.health.contributor.HealthIndicator indicator(
                TablewalkProperties properties, TableService service, ObjectProvider<MappedTable<?>> tables) {
            HealthProbe probe = probe(properties, service, tables);
            return () -> {
                HealthProbe.Finding finding = probe.check();
                return org.springframework.boot.health.contributor.Health.status(finding.up() ? "UP" : "DOWN")
                        .withDetails(finding.details())
                        .build();
            };
        }
    }
}
