package dev.tablewalk.internal.wire;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * JSON to entities, straight from the parser's tokens. One reader serves one reply, and remembers what each member name
 * means, so a row costs little more than its values. Not thread-safe.
 */
public final class EntityReader {
    static final String ANNOTATION = "@odata.type";

    private static final int MAX_MEMBERS = 4096;
    private static final List<EdmType> TYPES = List.of(EdmType.values());

    private enum Role {
        PARTITION_KEY,
        ROW_KEY,
        TIMESTAMP,
        ETAG,
        METADATA,
        ANNOTATION,
        PROPERTY
    }

    /** A member name, and what the current row has said about it. */
    private static final class Member {
        final String name;
        final Role role;
        /** The property that an annotation describes. */
        @Nullable
        Member described;
        /** The member that followed this one last time: nearly always the right guess. */
        @Nullable
        Member successor;

        EdmType type = EdmType.STRING;
        char[] typeName = {};
        int typedInRow;
        int seenInRow;

        @Nullable
        Object value;

        Member(String name, Role role) {
            this.name = name;
            this.role = role;
        }
    }

    private final Map<String, Member> members = new HashMap<>();
    private final Member start = new Member("", Role.METADATA);
    private final Entity.Builder builder = Entity.builder("", "").unchecked();
    private int row;
    private boolean anyTimestamp;
    private String lastPartitionKey = "";

    /** Rows from a query with $select are marked partial. */
    public EntityReader(boolean partial) {
        builder.partial(partial);
    }

    public List<Entity> readPage(InputStream body, Consumer<Entity> afterEachRow) throws IOException {
        return JsonSyntax.readList(body, in -> {
            Entity entity = read(in, null, null);
            afterEachRow.accept(entity);
            return entity;
        });
    }

    /** Reads a bare entity; the key and the ETag stand in for members that it may lack. */
    public Entity readOne(InputStream body, @Nullable EntityKey key, @Nullable String etag) throws IOException {
        try (JsonParser in = JsonSyntax.FACTORY.createParser(body)) {
            if (in.nextToken() == null) throw new EOFException("the body is empty");
            Entity entity = read(in, key, etag);
            JsonSyntax.expectEnd(in);
            return entity;
        }
    }

    /** Reads an entity from a file, where people may have edited what the service ignores anyway. */
    public static Entity readStored(String json) throws IOException {
        try (JsonParser in = JsonSyntax.FACTORY.createParser(json)) {
            in.nextToken();
            EntityReader reader = new EntityReader(false);
            reader.anyTimestamp = true;
            Entity entity = reader.read(in, null, null);
            JsonSyntax.expectEnd(in);
            return entity;
        }
    }

    private Entity read(JsonParser in, @Nullable EntityKey key, @Nullable String etag) throws IOException {
        JsonSyntax.expect(in, JsonToken.START_OBJECT, "an entity");
        if (members.size() > MAX_MEMBERS) forgetNames();
        row++;
        builder.clear().etag(etag).timestamp(null);
        String partitionKey = key == null ? null : key.partitionKey();
        String rowKey = key == null ? null : key.rowKey();
        Member member = start;
        int count = 0;
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            member = follow(member, name);
            JsonToken token = in.nextToken();
            if (++count > MAX_MEMBERS) throw new MalformedException("an entity has over " + MAX_MEMBERS + " members");
            if (member.seenInRow == row) {
                throw new MalformedException(Text.quote(name) + " appears twice" + in(partitionKey, rowKey));
            }
            member.seenInRow = row;
            member.value = null;
            if (token == JsonToken.VALUE_NULL) continue;
            try {
                if (!token.isScalarValue()) throw new IllegalArgumentException("is an object or a list");
                switch (member.role) {
                    case PARTITION_KEY -> partitionKey = partitionKey(in);
                    case ROW_KEY -> rowKey = string(in);
                    case TIMESTAMP -> builder.timestamp((Instant) typed(EdmType.DATE_TIME, in));
                    case ETAG -> builder.etag(string(in));
                    case ANNOTATION -> annotate(requireNonNull(member.described), in);
                    case PROPERTY -> {
                        member.value = member.typedInRow == row ? typed(member.type, in) : inferred(token, in);
                        builder.set(member.name, member.value);
                    }
                    case METADATA -> {}
                }
            } catch (IllegalArgumentException e) {
                if (anyTimestamp && member.role == Role.TIMESTAMP && token.isScalarValue()) continue;
                throw new MalformedException(
                        Text.quote(name) + in(partitionKey, rowKey) + " " + e.getMessage(),
                        new EntityKey(requireNonNullElse(partitionKey, ""), requireNonNullElse(rowKey, "")),
                        name);
            }
        }
        if (partitionKey == null || rowKey == null) {
            throw new MalformedException("an entity has no " + (partitionKey == null ? "PartitionKey" : "RowKey"));
        }
        return builder.key(partitionKey, rowKey).build();
    }

    private static String in(@Nullable String partitionKey, @Nullable String rowKey) {
        return partitionKey == null || rowKey == null ? "" : " in row " + new EntityKey(partitionKey, rowKey);
    }

    private void forgetNames() {
        members.clear();
        start.successor = null;
    }

    private Member follow(Member previous, String name) {
        Member guess = previous.successor;
        if (guess != null && guess.name.equals(name)) return guess;
        Member member = member(name);
        previous.successor = member;
        return member;
    }

    private Member member(String name) {
        Member member = members.get(name);
        if (member == null) {
            member = new Member(name, role(name));
            if (member.role == Role.ANNOTATION) {
                member.described =
                        member(name.substring(0, name.indexOf(ANNOTATION)).intern());
            }
            members.put(name, member);
        }
        return member;
    }

    private static Role role(String name) {
        return switch (name) {
            case "PartitionKey" -> Role.PARTITION_KEY;
            case "RowKey" -> Role.ROW_KEY;
            case "Timestamp" -> Role.TIMESTAMP;
            case "odata.etag" -> Role.ETAG;
            default ->
                name.startsWith("odata.")
                        ? Role.METADATA
                        : name.endsWith(ANNOTATION)
                                ? Role.ANNOTATION
                                : name.contains("@odata.") ? Role.METADATA : Role.PROPERTY;
        };
    }

    private void annotate(Member property, JsonParser in) throws IOException {
        char[] text = in.getTextCharacters();
        int from = in.getTextOffset();
        int to = from + in.getTextLength();
        if (from == to || !Arrays.equals(property.typeName, 0, property.typeName.length, text, from, to)) {
            String name = in.getText();
            property.type = TYPES.stream()
                    .filter(type -> type.toString().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("names the unknown type " + Text.quote(name)));
            property.typeName = name.toCharArray();
        }
        property.typedInRow = row;
        if (property.seenInRow == row && property.value != null) {
            char[] earlier = property.value.toString().toCharArray();
            builder.set(property.name, parse(property.type, earlier, 0, earlier.length));
        }
    }

    /** Rows of one partition share one string. */
    private String partitionKey(JsonParser in) throws IOException {
        String key = string(in);
        if (!key.equals(lastPartitionKey)) lastPartitionKey = key;
        return lastPartitionKey;
    }

    private static String string(JsonParser in) throws IOException {
        if (in.currentToken() != JsonToken.VALUE_STRING) throw new IllegalArgumentException("is not a string");
        return in.getText();
    }

    private static Object typed(EdmType type, JsonParser in) throws IOException {
        return parse(type, in.getTextCharacters(), in.getTextOffset(), in.getTextLength());
    }

    private static Object parse(EdmType type, char[] text, int start, int length) {
        try {
            return EdmValues.parse(type, text, start, length);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    "holds " + Text.quote(new String(text, start, length)) + ", which is not an " + type, e);
        }
    }

    /** A string stays a string, whatever it looks like. Only Azurite sends a bare integer beyond Int32. */
    private static Object inferred(JsonToken token, JsonParser in) throws IOException {
        return switch (token) {
            case VALUE_STRING -> in.getText();
            case VALUE_TRUE, VALUE_FALSE -> token == JsonToken.VALUE_TRUE;
            case VALUE_NUMBER_INT ->
                in.getNumberType() == JsonParser.NumberType.INT
                        ? in.getNumberValue()
                        : typed(in.getNumberType() == JsonParser.NumberType.LONG ? EdmType.INT64 : EdmType.DOUBLE, in);
            default -> {
                double number = in.getDoubleValue();
                if (Double.isInfinite(number)) throw new IllegalArgumentException("is too large for an Edm.Double");
                yield number;
            }
        };
    }
}
