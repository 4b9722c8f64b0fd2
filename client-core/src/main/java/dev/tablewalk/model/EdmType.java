package dev.tablewalk.model;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** The eight types that a property can have. The type belongs to each stored value, not to its name. */
public enum EdmType {
    STRING("Edm.String", String.class),
    BOOLEAN("Edm.Boolean", Boolean.class),
    INT32("Edm.Int32", Integer.class),
    INT64("Edm.Int64", Long.class),
    DOUBLE("Edm.Double", Double.class),
    DATE_TIME("Edm.DateTime", Instant.class),
    GUID("Edm.Guid", UUID.class),
    BINARY("Edm.Binary", byte[].class);

    private static final EdmType[] ALL = values();

    private final String edmName;
    private final Class<?> javaType;

    EdmType(String edmName, Class<?> javaType) {
        this.edmName = edmName;
        this.javaType = javaType;
    }

    /** The type of a value, or empty if a property cannot hold it. */
    public static Optional<EdmType> of(Object value) {
        for (EdmType type : ALL) {
            if (type.javaType == value.getClass()) return Optional.of(type);
        }
        return Optional.empty();
    }

    /** The class of this type's values. */
    public Class<?> javaType() {
        return javaType;
    }

    /** The service's name for it, like {@code Edm.Int64}. */
    @Override
    public String toString() {
        return edmName;
    }
}
