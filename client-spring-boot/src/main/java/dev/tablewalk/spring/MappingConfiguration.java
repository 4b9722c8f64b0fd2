package dev.tablewalk.spring;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.MappingOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.ResolvableType;

/** Gathers the application's converters and key codecs into the options that mapped tables are made with. Its ObjectMapper stays out, since a change to its HTTP replies must not change what is stored. */
@Configuration(proxyBeanMethods = false)
final class MappingConfiguration {

    /** The options are no bean themselves, so that the application may have one. */
    record Options(MappingOptions value) {}

    @Bean
    Options tablewalkMappingOptions(
            ConfigurableListableBeanFactory beans,
            ObjectProvider<MappingOptions> own,
            ObjectProvider<MappingCustomizer> customizers) {
        MappingOptions options = own.getIfAvailable(() -> gather(beans));
        for (MappingCustomizer customizer : customizers.orderedStream().toList()) {
            options = customizer.customize(options);
        }
        return new Options(options);
    }

    private static MappingOptions gather(ConfigurableListableBeanFactory beans) {
        MappingOptions options = MappingOptions.defaults();
        for (Map.Entry<Class<?>, Object> bean :
                byValueType(beans, Converter.class).entrySet()) {
            options = with(options, bean.getKey(), bean.getValue(), true);
        }
        for (Map.Entry<Class<?>, Object> bean :
                byValueType(beans, KeyCodec.class).entrySet()) {
            options = with(options, bean.getKey(), bean.getValue(), false);
        }
        return options;
    }

    @SuppressWarnings("unchecked") // The type is the bean's own first type argument.
    private static <V> MappingOptions with(MappingOptions options, Class<V> type, Object bean, boolean converts) {
        return converts ? options.converter(type, (Converter<V, ?>) bean) : options.keyCodec(type, (KeyCodec<V>) bean);
    }

    /** A bean that was skipped or chosen by chance would change what is stored, so each doubt is an error. */
    private static Map<Class<?>, Object> byValueType(ConfigurableListableBeanFactory beans, Class<?> kind) {
        Map<Class<?>, Object> found = new LinkedHashMap<>();
        beans.getBeansOfType(kind).forEach((name, bean) -> {
            ResolvableType declared = beans.containsBeanDefinition(name)
                    ? beans.getMergedBeanDefinition(name).getResolvableType()
                    : ResolvableType.NONE;
            ResolvableType value = Stream.of(declared, ResolvableType.forInstance(bean))
                    .map(type -> type.as(kind).getGeneric(0))
                    .filter(type -> type.toClass() != Object.class && !type.hasGenerics())
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("The bean " + name
                            + " does not say which class it is for; declare it as a " + kind.getSimpleName()
                            + " of one plain class, or define the MappedTable bean yourself"));
            if (found.put(value.toClass(), bean) != null) {
                throw new IllegalStateException("The bean " + name + " is a second " + kind.getSimpleName() + " for "
                        + value + "; keep one, or define the MappedTable bean yourself");
            }
        });
        return found;
    }
}
