package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.internal.convert.JsonConverter;
import dev.tablewalk.mapper.internal.convert.TypeRules;

/**
 * Rules that hold for every class that is mapped with them. Immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * MappingOptions options = MappingOptions.defaults().converter(Money.class, cents).objectMapper(json);
 * MappedTable<Order> orders = MappedTable.of(table, EntitySchema.of(Order.class, options));
 * }</pre>
 */
public final class MappingOptions {
    private static final MappingOptions DEFAULTS = new MappingOptions(TypeRules.NONE);

    private final TypeRules rules;

    private MappingOptions(TypeRules rules) {
        this.rules = rules;
    }

    TypeRules rules() {
        return rules;
    }

    /** The built-in rules alone. */
    public static MappingOptions defaults() {
        return DEFAULTS;
    }

    /** Stores every field of this class through a converter, unless the field says otherwise. */
    public <V> MappingOptions converter(Class<V> type, Converter<V, ?> converter) {
        return new MappingOptions(rules.with(type, requireNonNull(converter)));
    }

    /** Spells every key of this class with a codec, unless the field says otherwise. */
    public <V> MappingOptions keyCodec(Class<V> type, KeyCodec<V> codec) {
        return new MappingOptions(rules.with(type, requireNonNull(codec)));
    }

    /** Writes and reads {@link Json} fields with a copy of your mapper. Its settings then decide the stored text. */
    @SuppressWarnings("exports") // Only those who call this need jackson-databind.
    public MappingOptions objectMapper(ObjectMapper mapper) {
        return new MappingOptions(rules.withJson(JsonConverter.using(mapper)));
    }
}
