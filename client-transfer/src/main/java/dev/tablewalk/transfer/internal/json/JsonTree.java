package dev.tablewalk.transfer.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One JSON object as maps, lists and plain values. A member that is null is left out, since the service stores no nulls. */
final class JsonTree {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // Python writes NaN and Infinity bare.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(20).build())
            .build();

    /** Bounds the memory that one row can take. */
    private static final int MOST_VALUES = 200_000;

    private int values;

    private JsonTree() {}

    /** Empty if the text is anything else. A number that is no int or long is a BigDecimal, or a Double if it is zero. */
    static Optional<Map<String, Object>> read(String json) {
        try (JsonParser in = JSON.createParser(json)) {
            if (in.nextToken() != JsonToken.START_OBJECT) return Optional.empty();
            Map<String, Object> members = new JsonTree().object(in);
            return in.nextToken() == null ? Optional.of(members) : Optional.empty();
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private Map<String, Object> object(JsonParser in) throws IOException {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            if (in.nextToken() != JsonToken.VALUE_NULL) members.put(name, value(in));
        }
        return members;
    }

    private Object value(JsonParser in) throws IOException {
        if (++values > MOST_VALUES) throw new IOException("too many values");
        return switch (in.currentToken()) {
            case START_OBJECT -> object(in);
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) items.add(value(in));
                yield items;
            }
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_NUMBER_INT ->
                in.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? in.getDecimalValue() : in.getNumberValue();
            case VALUE_NUMBER_FLOAT -> {
                if (in.isNaN() && !Character.isDigit(in.getText().charAt(in.getTextLength() - 1))) {
                    yield in.getDoubleValue();
                }
                BigDecimal exact = new BigDecimal(in.getText());
                yield exact.signum() == 0 ? (Object) in.getDoubleValue() : exact;
            }
            default -> in.getText();
        };
    }
}
