package dev.tablewalk.testkit;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit 5 test its own empty {@link EmbeddedTableService}. Declare the service as a parameter of a test or of a
 * {@code @BeforeEach} method; both get the same one, and it is closed after the test. A {@code @BeforeAll} method that asks for one
 * gets a service that the whole class then shares as it is. See also {@link #shared()}.
 *
 * <pre>
 * &#64;ExtendWith(EmbeddedTableExtension.class)
 * class OrdersTest {
 *     &#64;Test
 *     void findsAnOrder(EmbeddedTableService server) { ... }
 * }
 * </pre>
 */
@SuppressWarnings("exports") // JUnit stays optional: users of this class have it anyway.
public final class EmbeddedTableExtension
        implements ParameterResolver, BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(EmbeddedTableExtension.class);

    private final boolean shared;

    /** Called by JUnit. */
    public EmbeddedTableExtension() {
        this(false);
    }

    private EmbeddedTableExtension(boolean shared) {
        this.shared = shared;
    }

    /**
     * One service for a whole class, for a static field with {@code @RegisterExtension}. Its address and its tables stay, so one client
     * serves every test. Before each test, it drops its rows, its faults, any outage and its record of requests.
     */
    public static EmbeddedTableExtension shared() {
        return new EmbeddedTableExtension(true);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == EmbeddedTableService.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return service(context);
    }

    private static EmbeddedTableService service(ExtensionContext context) {
        return context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                        EmbeddedTableService.class, key -> EmbeddedTableService.start(), EmbeddedTableService.class);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        if (shared) service(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (shared) service(context).resetKeepingTables();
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
