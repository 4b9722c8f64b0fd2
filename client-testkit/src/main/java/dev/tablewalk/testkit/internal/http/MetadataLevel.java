package dev.tablewalk.testkit.internal.http;

/** How much OData's JSON says beside the values. */
public enum MetadataLevel {
    NONE("nometadata"),
    MINIMAL("minimalmetadata"),
    FULL("fullmetadata");

    private final String parameter;

    MetadataLevel(String parameter) {
        this.parameter = parameter;
    }

    public static MetadataLevel of(HttpRequest request) {
        String asked = request.acceptedJson()
                .map(type -> type.parameters().get("odata"))
                .orElse("");
        return asked.equalsIgnoreCase(NONE.parameter) ? NONE : asked.equalsIgnoreCase(FULL.parameter) ? FULL : MINIMAL;
    }

    public String contentType() {
        return "application/json;odata=" + parameter + ";streaming=true;charset=utf-8";
    }
}
