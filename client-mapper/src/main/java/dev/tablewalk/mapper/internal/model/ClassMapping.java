package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checked mapping of one concrete class. */
public final class ClassMapping {

    private final Class<?> type;
    private final SchemaSpec.@Nullable Discriminator kind;
    private final KeyLayout partitionKey;
    private final KeyLayout rowKey;
    private final Map<String, CopyMapping> copies = new TreeMap<>();
    private final List<IndexMapping> indexes;
    private final UnaryOperator<String> naming;
    private final ObjectMapping fields;
    private final List<AttributeSpec> attributes;
    private final @Nullable AttributeSpec etag;
    private final boolean stamped;
    private final TypeRules rules;

    /** The columns that can read what they would not write. */
    private final List<ColumnMapping> lenient;

    public ClassMapping(SchemaSpec spec, MappingProblems problems) {
        type = spec.type();
        kind = spec.kind();
        stamped = spec.stamped();
        rules = spec.rules();
        attributes = spec.attributes();
        naming = spec.naming();
        String owner = type.getSimpleName();
        partitionKey = layout(AttributeSpec.Role.PARTITION_KEY, "@PartitionKey", spec.partitionFormat(), problems);
        rowKey = layout(AttributeSpec.Role.ROW_KEY, "@RowKey", spec.rowFormat(), problems);
        Map<String, Map<AttributeSpec, AttributeSpec.KeyPart>> copyParts = new TreeMap<>();
        for (AttributeSpec attribute : attributes) {
            attribute
                    .copyParts()
                    .forEach((name, part) -> copyParts
                            .computeIfAbsent(name, unused -> new LinkedHashMap<>())
                            .put(attribute, part));
            if (!attribute.copyParts().isEmpty()
                    && (attribute.role() == AttributeSpec.Role.ETAG
                            || attribute.role() == AttributeSpec.Role.TIMESTAMP)) {
                problems.add(
                        owner + "." + attribute.name(), "the service sets it after the write, so it cannot key a copy");
            }
        }
        fields = new ObjectMapping(spec, partitionKey, rowKey, problems);
        copyParts.forEach((name, parts) -> {
            if (!name.matches("\\w+")) {
                problems.add(owner, "the name of a copy must be letters and digits, not " + Texts.quote(name));
            }
            KeyLayout layout = new KeyLayout(owner, List.of(CopyRows.MARKER, name), "", parts, true, rules, problems);
            copies.put(name, CopyMapping.of(name, layout, fields, rules));
        });

        indexes = IndexMapping.of(owner, indexed(problems), problems);
        List<AttributeSpec> etags = withRole(AttributeSpec.Role.ETAG);
        if (etags.size() > 1) problems.add(owner, "only one field may be the ETag, not " + etags);
        etag = etags.isEmpty() ? null : etags.get(0);
        checkNames(problems);
        lenient = fields.columns().stream()
                .filter(ColumnMapping::readsWhatItWouldNotWrite)
                .toList();
    }

    public boolean isStamped() {
        return stamped;
    }

    public Class<?> type() {
        return type;
    }

    public KeyLayout rowKey() {
        return rowKey;
    }

    public List<AttributeSpec> attributes() {
        return attributes;
    }

    public ObjectMapping fields() {
        return fields;
    }

    public KeyLayout partitionKey() {
        return partitionKey;
    }

    public SchemaSpec.@Nullable Discriminator kind() {
        return kind;
    }

    public Map<String, CopyMapping> copies() {
        return copies;
    }

    private List<IndexMapping.Member> indexed(MappingProblems problems) {
        List<IndexMapping.Member> members = new ArrayList<>();
        for (KeyLayout key : List.of(partitionKey, rowKey)) {
            for (AttributeSpec field : key.fields()) {
                problems.check(
                        type.getSimpleName() + "." + field.name(),
                        () -> field.indexParts()
                                .forEach(part -> members.add(
                                        new IndexMapping.Member(IndexedField.of(key, field, rules), part))));
            }
        }
        members.addAll(fields.indexed());
        return members;
    }

    public String indexSign() {
        return indexes.stream().map(index -> index.keys().id()).collect(Collectors.joining(" "));
    }

    public List<IndexMapping> indexes() {
        return indexes;
    }

    public boolean hasEtag() {
        return etag != null;
    }

    UnaryOperator<String> naming() {
        return naming;
    }

    TypeRules rules() {
        return rules;
    }

    /** What tells its rows from those of other classes in the table: the prefixes of its keys, and its kind. Any of them may be empty. */
    public List<String> scope() {
        return List.of(partitionKey.prefix(), rowKey.prefix(), kind == null ? "" : kind.value());
    }

    private List<AttributeSpec> withRole(AttributeSpec.Role role) {
        return attributes.stream().filter(attribute -> attribute.role() == role).toList();
    }

    private KeyLayout layout(
            AttributeSpec.Role role, String annotation, SchemaSpec.KeyFormat format, MappingProblems problems) {
        Map<AttributeSpec, AttributeSpec.KeyPart> parts = new LinkedHashMap<>();
        for (AttributeSpec attribute : withRole(role)) parts.put(attribute, attribute.keyPart());
        String owner = type.getSimpleName();
        if (parts.isEmpty() && role == AttributeSpec.Role.PARTITION_KEY) {
            problems.add(owner, "no field is the " + annotation);
        }
        String separator = format.separator().equals(KeyFormat.NO_SEPARATOR)
                ? format.separator()
                : problems.get(owner, () -> Keys.requireLegal(format.separator()), "");
        return new KeyLayout(
                owner,
                format.prefix().isEmpty() ? List.of() : List.of(format.prefix()),
                separator,
                parts,
                false,
                rules,
                problems);
    }

    private void checkNames(MappingProblems problems) {
        String owner = type.getSimpleName();
        Map<String, String> users = new HashMap<>(Map.of(
                CopyRows.PROPERTY,
                "the list of copies",
                Stamps.PROPERTY,
                "the list of stamps",
                IndexRecord.SIGN,
                "the sign of indexes"));
        if (kind != null) {
            problems.check(owner, () -> Limits.checkPropertyName(kind.property()));
            users.put(kind.property(), "the kind");
        }
        for (ColumnMapping column : fields.columns()) {
            for (String name : column.slot().names()) {
                String other = users.put(name, column.path());
                if (other != null) {
                    problems.add(
                            owner + "." + column.path(),
                            "it is stored as " + name + ", and so is " + other + "; rename it with @Property");
                }
            }
        }
        fields.standAmong(Set.copyOf(users.keySet()));
        int count = users.size() - (copies.isEmpty() ? 1 : 0) - (stamped ? 0 : 1) - (indexes.isEmpty() ? 1 : 0);
        if (count > Limits.MAX_PROPERTIES) {
            problems.add(owner, "it has " + count + " properties, over the limit of " + Limits.MAX_PROPERTIES);
        }
    }

    public boolean owns(Entity row) {
        if (kind == null) return true;
        Object mark = row.find(kind.property()).orElse(null);
        return mark != null ? mark.equals(kind.value()) : kind.unmarked() == Kind.Unmarked.OWN && hasKeysOf(row);
    }

    /** Whether a row has no mark, and looks as if this class had written it before it had a kind. */
    boolean mayHaveOwned(Entity row) {
        if (kind == null || kind.unmarked() != Kind.Unmarked.REFUSED || row.has(kind.property()) || !hasKeysOf(row)) {
            return false;
        }
        return row.isPartial()
                || row.names().isEmpty()
                || fields.columns().stream()
                        .flatMap(column -> column.slot().names().stream())
                        .anyMatch(row::has);
    }

    private boolean hasKeysOf(Entity row) {
        return partitionKey.fits(row.partitionKey()) && (CopyRows.isCopy(row.rowKey()) || rowKey.fits(row.rowKey()));
    }

    Object read(Entity row) {
        return fields.read(decode(row, row.isPartial()));
    }

    /** {@code partial} says that the object will lack some of the row. */
    ObjectMapping.DecodedRow decode(Entity row, boolean partial) {
        boolean copy = CopyRows.isCopy(row.rowKey());
        List<?> partitionParts = decode(row.key(), "PartitionKey", partitionKey, row.partitionKey());
        List<?> rowParts = decode(row.key(), "RowKey", rowKey, copy ? originalOf(row) : row.rowKey());
        // A copy may be out of date, and its ETag is not its original's.
        String version = copy ? "" : row.etag().orElse(null);
        if (partial || copy) {
            version = noted(requireNonNullElse(version, ""), row, true, false);
        } else if (version != null && etag != null) {
            version = noted(version, row, false, false);
        }
        return new ObjectMapping.DecodedRow(row, partitionParts, rowParts, version);
    }

    private String originalOf(Entity copy) {
        CopyMapping declared = copies.get(copy.rowKey().split("!", 3)[1]);
        String original = declared == null ? null : declared.originalOf(copy.rowKey());
        if (original != null) return original;
        throw new EntityDataException(
                copy.key(),
                "RowKey",
                "Cannot read the copy " + copy.key() + ". The class declares no copy with such a key",
                null);
    }

    /** The copies that this class wants a row to have. */
    public List<CopyRows.Copy> copiesOf(Entity row) {
        return copies.values().stream()
                .map(copy -> new CopyRows.Copy(copy.recipe(), copyKey(copy, row)))
                .toList();
    }

    /** The row key of a row's copy, or null if a field of that key is null. */
    public @Nullable String copyKey(CopyMapping copy, Entity row) {
        ObjectMapping.DecodedRow source = new ObjectMapping.DecodedRow(
                row,
                decode(row.key(), "PartitionKey", partitionKey, row.partitionKey()),
                decode(row.key(), "RowKey", rowKey, row.rowKey()),
                null);
        List<@Nullable Object> values = new ArrayList<>();
        for (AttributeSpec field : copy.layout().fields()) values.add(fields.read(field, source));
        return values.contains(null) ? null : copy.layout().encode(values, row.rowKey());
    }

    /** The ETag to hand out for this version of a row, with what a later write must know. {@code irregular} is what is known already. */
    public String noted(String version, Entity row, boolean irregular) {
        return etag == null ? version : noted(version, row, false, irregular);
    }

    private String noted(String version, Entity row, boolean partial, boolean irregular) {
        for (ColumnMapping column : lenient) irregular = irregular || column.wouldChangeOnRewrite(row);
        boolean copied = copies.isEmpty() && row.has(CopyRows.PROPERTY);
        String stamps = stamped && !partial ? Stamps.of(row) : null;
        return partial || irregular || copied || stamps != null
                ? new ObjectEtag(version, partial, irregular && !version.isEmpty(), copied, stamps).text()
                : version;
    }

    /** An object's ETag, if it has one. */
    public @Nullable ObjectEtag etagOf(Object object) {
        return etag != null && etag.getter().apply(object) instanceof String version ? ObjectEtag.parse(version) : null;
    }

    /** Whether a write that does not look at the row could change a column that the caller has left alone, or leave part of one behind. */
    public boolean mustLookBeforeWriting(@Nullable ObjectEtag read) {
        return (read != null && read.irregular())
                || fields.columns().stream().anyMatch(ColumnMapping::hasSeveralShapes);
    }

    public static List<?> decode(EntityKey row, String name, KeyLayout layout, String key) {
        try {
            return layout.decode(key);
        } catch (RuntimeException e) {
            throw new EntityDataException(
                    row,
                    name,
                    "Cannot read the " + name + " of row " + row + " into " + layout + ". " + e.getMessage(),
                    e);
        }
    }

    /** A class that fills in absent fields would merge its fillers over columns that were never read. */
    public void requireNothingMadeUp(Entity partial) {
        for (ColumnMapping column : fields.columns()) {
            String name = column.storedName();
            if (column.mustBeRead() || !partial.has(name)) continue;
            boolean madeUp;
            try {
                Entity.Builder without = partial.toBuilder().timestamp(Instant.EPOCH);
                column.slot().clear(without);
                madeUp = writeUnchecked(read(without.build())).equals(partial);
            } catch (EntityDataException insistsOnAValue) {
                madeUp = false;
            }
            if (madeUp) {
                throw new IllegalArgumentException(
                        "Cannot write row " + partial.key() + ": it was read through select, and " + column.path()
                                + " holds what the class fills in when it is not read. Use update");
            }
        }
    }

    public Entity write(Object object) {
        return requireWritten(writeOver(object));
    }

    /** For a row that is to be laid over the stored one, which may hold a value that could not be written anew. */
    public Entity writeOver(Object object) {
        return write(object, UnaryOperator.identity());
    }

    public Entity requireWritten(Entity row) {
        lenient.forEach(column -> column.requireWritten(row));
        return row;
    }

    public Entity writeUnchecked(Object object) {
        return write(object, Entity.Builder::unchecked);
    }

    private Entity write(Object object, UnaryOperator<Entity.Builder> mode) {
        String row = rowKey.encode(rowKey.valuesOf(object));
        if (CopyRows.isCopy(row)) {
            throw new IllegalArgumentException(
                    "The row key " + Texts.quote(row) + " starts like those of copies, which are reserved");
        }
        Entity.Builder builder = mode.apply(Entity.builder(partitionKey.encode(partitionKey.valuesOf(object)), row));
        if (kind != null) builder.set(kind.property(), kind.value());
        fields.write(object, builder);
        ObjectEtag version = etagOf(object);
        if (version != null) {
            builder.partial(version.partial())
                    .etag(version.partial() && version.stored().isEmpty() ? null : version.stored());
        }
        return builder.build();
    }
}
