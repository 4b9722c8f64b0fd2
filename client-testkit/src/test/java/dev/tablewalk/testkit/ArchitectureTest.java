package dev.tablewalk.testkit;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture testkit = new Architecture("dev.tablewalk.testkit", Faults.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        testkit.assertLayers(
                ".internal.http",
                ".internal.store",
                ".internal.disk",
                ".internal.auth",
                ".internal.fault",
                ".internal.odata",
                "");
    }

    @Test
    void itSharesNoCodeWithTheClient() {
        testkit.assertUsesOnly("nothing");
    }

    @Test
    void faultsAreImmutable() {
        testkit.assertFinalFields(Faults.class);
    }
}
