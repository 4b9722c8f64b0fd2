package dev.tablewalk.spring;

import dev.tablewalk.TableService;
import dev.tablewalk.testkit.EmbeddedTableService;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Runs the testkit's service when {@code tablewalk.embedded} says so, and never otherwise. Tests can inject it to add faults. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = EmbeddedConfiguration.SERVICE_CLASS)
@Conditional(EmbeddedConfiguration.Asked.class)
final class EmbeddedConfiguration {
    static final String SERVICE_CLASS = "dev.tablewalk.testkit.EmbeddedTableService";

    /** Reads the property as the rest of the starter does, which also takes "yes" and "on". */
    static final class Asked implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata annotated) {
            return PropertyErrors.bind(context.getEnvironment()).embedded();
        }
    }

    @Bean
    @ConditionalOnMissingBean
    EmbeddedTableService embeddedTableService() {
        System.getLogger("dev.tablewalk")
                .log(
                        System.Logger.Level.WARNING,
                        "tablewalk.embedded is on: the tables are in memory, and are lost when the application stops");
        return EmbeddedTableService.start();
    }

    @Bean
    ServiceSettings.Embedded tablewalkEmbedded(EmbeddedTableService server) {
        return new ServiceSettings.Embedded(server.connectionString());
    }

    /** The application's own TableService wins, and must not take its tests to a real account. */
    @Bean
    static BeanPostProcessor tablewalkEmbeddedGuard(ObjectProvider<EmbeddedTableService> server) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof TableService service
                        && !(service.endpoint() + "/")
                                .startsWith(server.getObject().endpoint() + "/")) {
                    throw PropertyErrors.wrong(
                            "embedded",
                            "it is on, but the bean " + name + " points at " + service.endpoint()
                                    + "; build that bean from the EmbeddedTableService bean's connection string");
                }
                return bean;
            }
        };
    }
}
