package dev.tablewalk.mapper;

import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture mapper = new Architecture("dev.tablewalk.mapper", MappedTable.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeItAndTheAnnotations() {
        mapper.assertLayers(
                type -> type.isAnnotation()
                        || type.isEquivalentTo(Converter.class)
                        || type.isEquivalentTo(KeyFormat.class)
                        || type.isEquivalentTo(Kind.Unmarked.class)
                        || type.isEquivalentTo(Naming.Policy.class),
                ".internal.reflect",
                ".internal.convert",
                ".internal.model",
                ".internal.query",
                ".internal.write",
                ".internal.upkeep",
                "");
    }

    @Test
    void itKeepsOutOfTheCoresEngines() {
        mapper.assertUsesOnly(Architecture.SHARED_CORE);
    }

    @Test
    void theFacadesAreImmutable() {
        mapper.assertFinalFields(
                Attribute.class,
                EntitySchema.class,
                MappedTable.class,
                MappedWrite.class,
                Partition.class,
                Field.class,
                Patch.class,
                MappingOptions.class);
    }

    @Test
    void nothingIsKeptOutsideObjects() {
        mapper.assertNoStaticState();
    }
}
