package dev.tablewalk.transfer.internal.json;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A property's value, in the ways in which the service and Microsoft's tools give it a type. */
final class JsonValues {
    /** The names for a wrapped value and for its type: the Azure CLI's and JavaScript's, the older Node SDK's, and .NET's. */
    private static final List<String> VALUE_NAMES = List.of("value", "_", "PropertyAsObject");

    private static final List<String> TYPE_NAMES = List.of("edm_type", "type", "$", "PropertyType");
    /** In the order of .NET's enum, which is written as a number. */
    private static final List<String> DOTNET_TYPES =
            List.of("String", "Binary", "Boolean", "DateTime", "Double", "Guid", "Int32", "Int64");
    /** Windows PowerShell's spelling of a time: milliseconds since 1970. */
    private static final Pattern POWERSHELL_TIME = Pattern.compile("/Date\\((-?\\d{1,15})([+-]\\d{4})?\\)/");

    private final CellParser parser;

    JsonValues(Notices notices) {
        parser = new CellParser(
                CellSettings.DEFAULTS
                        .withDecimalMark(CellSettings.DecimalMark.POINT)
                        .withZone(ZoneOffset.UTC)
                        .withBinaryFormat(CellSettings.BinaryFormat.BASE64),
                false,
                notices);
    }

    /**
     * A typed value, an {@link FileRecord.Untyped} one, or null for a wrapped null.
     *
     * @param annotation the member's {@code @odata.type}, if it has one
     * @param powerShell whether PowerShell wrote the record, which has its own ways with times and bytes
     */
    @Nullable
    Object read(Object json, @Nullable Object annotation, boolean powerShell) {
        if (json instanceof Map<?, ?> wrapper) return unwrap(wrapper, powerShell);
        // Python writes its EntityProperty as a pair.
        if (json instanceof List<?> pair
                && pair.size() == 2
                && pair.get(1) instanceof String type
                && type.startsWith("Edm")) {
            return read(pair.get(0), type, false);
        }
        if (json instanceof List<?> numbers) {
            byte[] bytes = bytes(numbers);
            if (powerShell || (annotation != null && type(annotation) == EdmType.BINARY)) return bytes;
            throw new JobProblem(Reason.LIST_OF_NUMBERS, String.valueOf(nested().getMessage()));
        }
        if (powerShell && json instanceof String text) {
            Matcher time = POWERSHELL_TIME.matcher(text);
            if (time.matches()) return Instant.ofEpochMilli(Long.parseLong(time.group(1)));
        }
        if (annotation != null) return parser.parse(type(annotation), json.toString());
        return new FileRecord.Untyped(
                json instanceof BigDecimal ? parser.parse(EdmType.DOUBLE, json.toString()) : json);
    }

    private @Nullable Object unwrap(Map<?, ?> wrapper, boolean powerShell) {
        if ("Buffer".equals(wrapper.get("type")) && wrapper.get("data") instanceof List<?> numbers) {
            return bytes(numbers);
        }
        // Windows PowerShell may put an array beside its length.
        if (wrapper.size() == 2 && wrapper.get("value") instanceof List<?> numbers && wrapper.containsKey("Count")) {
            return bytes(numbers);
        }
        Object value = first(wrapper, VALUE_NAMES);
        Object type = first(wrapper, TYPE_NAMES);
        boolean wraps = type != null || wrapper.containsKey("_") || (powerShell && wrapper.containsKey("DateTime"));
        boolean holdsMore = wrapper.size()
                > (value == null ? 0 : 1) + (type == null ? 0 : 1) + (wrapper.containsKey("encrypt") ? 1 : 0);
        if (!wraps || (holdsMore && !wrapper.containsKey("PropertyAsObject") && !wrapper.containsKey("DateTime"))) {
            throw nested();
        }
        return value == null ? null : read(value, type, powerShell);
    }

    private static @Nullable Object first(Map<?, ?> wrapper, List<String> names) {
        return names.stream()
                .filter(wrapper::containsKey)
                .findFirst()
                .map(wrapper::get)
                .orElse(null);
    }

    private static EdmType type(Object name) {
        if (name instanceof Integer index && index >= 0 && index < DOTNET_TYPES.size()) {
            return CellParser.type(DOTNET_TYPES.get(index));
        }
        return CellParser.type(name.toString().replace("EdmType.", ""));
    }

    static byte[] bytes(List<?> numbers) {
        byte[] bytes = new byte[numbers.size()];
        for (int i = 0; i < bytes.length; i++) {
            if (!(numbers.get(i) instanceof Integer number) || number >>> 8 != 0) throw nested();
            bytes[i] = number.byteValue();
        }
        return bytes;
    }

    private static IllegalArgumentException nested() {
        return new IllegalArgumentException(
                "it is an object or a list, which a table cannot hold; store it as text, or as a column for each part");
    }
}
