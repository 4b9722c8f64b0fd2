package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.internal.convert.ListConverter;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A class as described by annotations or by code, before it is checked.
 *
 * @param factory makes an instance from the attributes' values, in order
 * @param kind null unless the class shares its table
 */
public record SchemaSpec(
        Class<?> type,
        List<AttributeSpec> attributes,
        ObjectFactory factory,
        UnaryOperator<String> naming,
        KeyFormat partitionFormat,
        KeyFormat rowFormat,
        @Nullable Discriminator kind,
        boolean stamped,
        TypeRules rules) {

    public SchemaSpec {
        TypeRules registered = rules;
        attributes = attributes.stream()
                .map(field -> OpenColumns.isMeantBy(field, registered)
                        ? field.withRole(AttributeSpec.Role.OPEN_COLUMNS)
                        : field)
                .map(field -> field.indexParts().isEmpty()
                                || field.storage().converter() != null
                                || registered.converters().containsKey(field.boxedType())
                        ? field
                        : ListConverter.of(field.type(), registered)
                                .map(field::withConverter)
                                .orElse(field))
                .toList();
    }

    SchemaSpec with(List<AttributeSpec> others) {
        return new SchemaSpec(type, others, factory, naming, partitionFormat, rowFormat, kind, stamped, rules);
    }

    /** What surrounds a key's parts; either may be empty. */
    public record KeyFormat(String prefix, String separator) {
        public static final KeyFormat NONE = new KeyFormat("", "");
    }

    /** The property and the value that mark a kind's rows. */
    public record Discriminator(String property, String value, Kind.Unmarked unmarked) {}
}
