package dev.tablewalk.testkit;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit 5 test its own empty {@link EmbeddedTableService}. Annotate the class with
 * {@code @ExtendWith(EmbeddedTableExtension.class)} and declare the service as a parameter of a test or of a
 * {@code @BeforeEach} method; both get the same one, and it is closed after the test. A {@code @BeforeAll} method that
 * asks for one gets a service that the whole class then shares.
 */
@SuppressWarnings("exports") // JUnit stays optional: users of this class have it anyway.
public final class EmbeddedTableExtension implements ParameterResolver, AfterEachCallback, AfterAllCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(EmbeddedTableExtension.class);

    /** Called by JUnit. */
    public EmbeddedTableExtension() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == EmbeddedTableService.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(EmbeddedTableService.class, key -> EmbeddedTableService.start());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        closeOwn(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        closeOwn(context);
    }

    /** JUnit closes stored AutoCloseables by itself only from 5.13 on. */
    private static void closeOwn(ExtensionContext context) {
        if (context.getStore(NAMESPACE).remove(EmbeddedTableService.class) instanceof EmbeddedTableService service) {
            service.close();
        }
    }
}
