package dev.tablewalk.sql;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture sql = new Architecture("dev.tablewalk.sql", Sql.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        sql.assertLayers(".internal.engine", ".internal.parquet", ".internal.plan", ".internal.run", "");
    }

    @Test
    void itEntersTheOtherModulesByTheirDoors() {
        sql.assertUsesOnly(Architecture.SHARED_CORE + "|dev\\.tablewalk\\.transfer\\.(spi\\.)?[A-Z].*");
    }
}
