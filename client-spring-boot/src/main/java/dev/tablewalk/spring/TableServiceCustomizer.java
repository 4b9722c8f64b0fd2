package dev.tablewalk.spring;

import dev.tablewalk.TableService;

/**
 * A bean that adjusts the {@link TableService} before it is built. Customisers run in order, after the properties have been applied.
 *
 * <pre>
 * &#64;Bean
 * TableServiceCustomizer throughProxy(OkHttpClient client) {
 *     return builder -&gt; builder.httpClient(client);
 * }
 * </pre>
 */
@FunctionalInterface
public interface TableServiceCustomizer {
    /** Changes any of the builder's settings. */
    void customize(TableService.Builder builder);
}
