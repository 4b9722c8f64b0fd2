package dev.tablewalk.spring;

import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Reports each attempt to Micrometer, if the application has an ObservationRegistry. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(ObservationRegistry.class)
final class ObservationConfiguration {
    @Bean
    TableServiceCustomizer tablewalkObservations(ObjectProvider<ObservationRegistry> registries) {
        return builder -> registries.ifAvailable(registry -> {
            AttemptObserver observer = new AttemptObserver(registry);
            builder.listener(observer).taskDecorator(observer::underCurrentObservation);
        });
    }
}
