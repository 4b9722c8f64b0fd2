package dev.tablewalk.spring;

import dev.tablewalk.mapper.MappingOptions;

/** A bean that changes the options of every mapped table, after the application's converters and key codecs have gone into them. */
@FunctionalInterface
public interface MappingCustomizer {
    /** The options to use in place of these. */
    MappingOptions customize(MappingOptions options);
}
