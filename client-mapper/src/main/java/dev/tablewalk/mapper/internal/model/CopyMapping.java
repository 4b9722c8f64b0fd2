package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.spi.CopyRecipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** One copy that a class declares: how its key is laid out, and how it follows from a stored row. */
public record CopyMapping(KeyLayout layout, CopyRecipe recipe) {
    static CopyMapping of(String name, KeyLayout layout, ObjectMapping fields, TypeRules rules) {
        List<String> columns = new ArrayList<>();
        List<String> codecs = new ArrayList<>();
        for (AttributeSpec field : layout.fields()) {
            if (field.role() == AttributeSpec.Role.PARTITION_KEY) columns.add("PartitionKey");
            if (field.role() == AttributeSpec.Role.ROW_KEY) columns.add("RowKey");
            List<ColumnMapping> stored = fields.columnsOf(field.name());
            stored.forEach(column -> columns.addAll(column.slot().names()));
            if (field.role() == AttributeSpec.Role.PROPERTY
                    && stored.size() == 1
                    && stored.get(0).isStoredPlainly()) {
                usualCodec(field, layout.partOf(field), rules).ifPresent(codecs::add);
            }
        }
        return new CopyMapping(
                layout,
                codecs.size() == layout.fields().size()
                        ? new CopyRecipe(name, columns, codecs, "")
                        : new CopyRecipe(
                                name,
                                columns,
                                List.of(),
                                DigestUtils.sha256Hex(layout.describe().toString())
                                        .substring(0, 8)));
    }

    private static Optional<String> usualCodec(AttributeSpec field, AttributeSpec.KeyPart part, TypeRules rules) {
        Class<?> type = JavaTypes.boxed(JavaTypes.raw(ValueRecord.innermost(field.type())));
        if (part.codec() != null) return part.descending() ? Optional.empty() : CopyRecipe.codecFor(type, part.codec());
        boolean own = part.format() != KeyFormat.USUAL
                || !part.pattern().isEmpty()
                || rules.codecs().containsKey(field.boxedType())
                || rules.codecs().containsKey(type);
        return own ? Optional.empty() : CopyRecipe.codecFor(type, part.width(), part.descending());
    }

    /** The row key of the original, or null if the key has too few parts for this layout. */
    public @Nullable String originalOf(String copyKey) {
        int count = layout.fields().size() + 3;
        String[] parts = copyKey.split("!", count);
        return parts.length == count ? parts[count - 1] : null;
    }
}
