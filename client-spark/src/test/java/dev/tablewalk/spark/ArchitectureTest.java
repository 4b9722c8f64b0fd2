package dev.tablewalk.spark;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture spark = new Architecture("dev.tablewalk.spark", TablewalkSource.class);

    @Test
    void itIsOnePackageThatKeepsOutOfTheCoresEngines() {
        spark.assertLayers("");
        spark.assertUsesOnly(Architecture.SHARED_CORE);
    }
}
