package dev.tablewalk.spring;

import dev.tablewalk.TableService;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Makes a {@link TableService}, and a {@code MappedTable} bean for each table in the configuration. The application's own beans win.
 *
 * <pre>
 * tablewalk.connection-string=${STORAGE_CONNECTION_STRING}
 * tablewalk.tables.orders.type=com.example.Order
 * </pre>
 */
@AutoConfiguration
@EnableConfigurationProperties(TablewalkProperties.class)
@Import({
    MappedTableRegistrar.class,
    EmbeddedConfiguration.class,
    EntraConfiguration.class,
    MappingConfiguration.class,
    ObservationConfiguration.class,
    PaceMetricsConfiguration.class,
    HealthConfiguration.class
})
public class TablewalkAutoConfiguration {
    TablewalkAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    TablewalkConnectionDetails tablewalkConnectionDetails(TablewalkProperties properties) {
        return new ServiceSettings.FromProperties(properties);
    }

    @Bean(MappedTableRegistrar.FACTORY)
    MappedTableFactory tablewalkMappedTables(TablewalkProperties properties, BeanFactory beans) {
        return new MappedTableFactory(properties, beans);
    }

    @Bean
    static MappedClassHints tablewalkMappedClassHints() {
        return new MappedClassHints();
    }

    @Bean
    @ConditionalOnMissingBean
    TableService tableService(
            TablewalkProperties properties,
            TablewalkConnectionDetails details,
            ObjectProvider<ServiceSettings.Embedded> embedded,
            ObjectProvider<ServiceSettings.Entra> entra,
            ObjectProvider<TableServiceCustomizer> customizers) {
        return new ServiceSettings(properties, details)
                .build(
                        embedded.getIfAvailable(),
                        entra.getIfAvailable(),
                        customizers.orderedStream().toList());
    }
}
