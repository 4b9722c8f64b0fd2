package dev.tablewalk.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;

/** A context with the starter alone. The build runs these tests on Spring Boot 3 and on 4. */
@ExtendWith(EmbeddedTableExtension.class)
abstract class StarterTest {
    record Order(@PartitionKey String shop, @RowKey String id, String title) {}

    static final String ORDERS = "tablewalk.tables.orders.type=" + Order.class.getName();

    final ApplicationContextRunner bare =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(TablewalkAutoConfiguration.class));
    final ApplicationContextRunner embedded = bare.withPropertyValues("tablewalk.embedded=true");

    static ApplicationContextRunner connect(ApplicationContextRunner runner, EmbeddedTableService server) {
        return runner.withPropertyValues("tablewalk.connection-string=" + server.connectionString());
    }

    static <T> MappedTable<T> table(ApplicationContext context, Class<T> type) {
        return context.<MappedTable<T>>getBeanProvider(ResolvableType.forClassWithGenerics(MappedTable.class, type))
                .getObject();
    }

    /** The whole trace counts, since it is what gets logged. */
    static void assertRefused(ApplicationContextRunner runner, String words) {
        runner.run(context -> {
            assertThat(context.getStartupFailure()).isNotNull().hasStackTraceContaining(words);
            StringWriter trace = new StringWriter();
            context.getStartupFailure().printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString()).doesNotContain("S3cret");
        });
    }
}
