package dev.tablewalk.spring;

import dev.tablewalk.mapper.MappedTable;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;

/** Says which property is missing when a {@code MappedTable} cannot be injected. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class MissingTableAnalyzer extends AbstractFailureAnalyzer<NoSuchBeanDefinitionException> {
    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, NoSuchBeanDefinitionException cause) {
        ResolvableType wanted = cause.getResolvableType();
        if (wanted == null
                || wanted.toClass() != MappedTable.class
                || cause instanceof NoUniqueBeanDefinitionException) {
            return null;
        }
        String type = wanted.getGeneric(0).toClass().getName();
        return new FailureAnalysis(
                "A MappedTable of " + type + " is to be injected, but no table is configured for it.",
                "Set tablewalk.tables.NAME.type=" + type + ", where NAME is the table's name.",
                cause);
    }
}
