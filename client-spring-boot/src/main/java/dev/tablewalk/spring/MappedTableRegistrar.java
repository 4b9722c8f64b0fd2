package dev.tablewalk.spring;

import dev.tablewalk.mapper.MappedTable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/** Defines a {@code MappedTable} bean for each entry of {@code tablewalk.tables}. The entry {@code orders} gives the bean {@code ordersTable}. */
final class MappedTableRegistrar implements ImportBeanDefinitionRegistrar {
    static final String FACTORY = "tablewalkMappedTables";

    private final TablewalkProperties properties;
    private final ListableBeanFactory beans;

    MappedTableRegistrar(Environment environment, BeanFactory beans, ClassLoader loader) {
        properties = PropertyErrors.bind(environment);
        this.beans = (ListableBeanFactory) beans;
        // Going on would put a test on the real account.
        if (properties.embedded() && !ClassUtils.isPresent(EmbeddedConfiguration.SERVICE_CLASS, loader)) {
            throw PropertyErrors.wrong("embedded", "it needs dev.tablewalk:tablewalk-testkit on the class path");
        }
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        Map<String, RootBeanDefinition> definitions = new LinkedHashMap<>();
        properties.tables().forEach((key, entry) -> {
            Class<?> type = entry.type();
            if (type == null) {
                throw PropertyErrors.wrong(
                        "tables." + key + ".type", "it is not set; name the class of the table's rows");
            }
            ResolvableType beanType = ResolvableType.forClassWithGenerics(MappedTable.class, type);
            if (beans.getBeanNamesForType(beanType, true, false).length > 0) return;
            RootBeanDefinition definition = new RootBeanDefinition();
            definition.setTargetType(beanType);
            // Spring's ahead-of-time processing can turn a factory method into code, and not a lambda.
            definition.setFactoryBeanName(FACTORY);
            definition.setUniqueFactoryMethodName("open");
            definition.getConstructorArgumentValues().addIndexedArgumentValue(0, key);
            definition.getConstructorArgumentValues().addIndexedArgumentValue(1, type);
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, key));
            // A bad class is to fail at start-up, even where beans are lazy by default.
            definition.setLazyInit(false);
            definitions.put(key + "Table", definition);
        });
        // Only now, so that two entries for one class do not take each other for the application's own bean.
        definitions.forEach(registry::registerBeanDefinition);
    }
}
