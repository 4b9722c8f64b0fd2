package dev.tablewalk.testkit.internal.http;

import java.time.Instant;
import java.util.UUID;

/** An error that the service answers with. Where a recording shows Storage's words for it, they are used. */
public final class ServiceError extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String NAMESPACE = "http://schemas.microsoft.com/ado/2007/08/dataservices/metadata";

    private final int status;
    private final String code;
    /** Whether Storage finds it while reading the URL. Such a reply lacks the headers that the operation would have added. */
    private final boolean early;

    public ServiceError(int status, String code, String message) {
        this(status, code, message, false);
    }

    private ServiceError(int status, String code, String message, boolean early) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
        this.early = early;
    }

    public static ServiceError bad(String code, String message) {
        return new ServiceError(400, code, message);
    }

    public static ServiceError invalid(String message) {
        return bad("InvalidInput", message);
    }

    public static ServiceError busy() {
        return new ServiceError(503, "ServerBusy", "The server is busy.");
    }

    public static ServiceError notFound() {
        return new ServiceError(404, "ResourceNotFound", "The specified resource does not exist.");
    }

    public static ServiceError unsupported(String verb) {
        return new ServiceError(405, "UnsupportedHttpVerb", "The resource does not support " + verb + ".");
    }

    /** As Cosmos DB words it. */
    public ServiceError onCosmos() {
        return isBusy() ? new ServiceError(429, "TooManyRequests", "Request rate is large.") : this;
    }

    public String code() {
        return code;
    }

    public boolean isBusy() {
        return status == 503;
    }

    public boolean isEarly() {
        return early;
    }

    /** Whether the front end refused the credential, so that the Table service never saw the request. */
    public boolean isUnauthenticated() {
        return status == 401 || code.equals("AuthenticationFailed");
    }

    public ServiceError early() {
        return new ServiceError(status, code, String.valueOf(getMessage()), true);
    }

    public ServiceError atIndex(int index) {
        return new ServiceError(status, code, index + ":" + getMessage(), early);
    }

    /** For a request that could not be read. */
    HttpResponse response() {
        return json(UUID.randomUUID().toString(), "application/json");
    }

    /** In the form that the request asks for. */
    public HttpResponse response(HttpRequest request, String id) {
        String text = XmlElement.escape(text(id));
        if (request.parameter("comp") != null) {
            return coded(xml(
                    "application/xml",
                    "<m:error xmlns:m=\"" + NAMESPACE + "\"><m:code>" + code + "</m:code><m:message xml:lang=\"en-US\">"
                            + text + "</m:message></m:error>"));
        }
        if (isUnauthenticated()) return coded(json(id, "application/json"));
        if (request.acceptedJson().isPresent()) {
            return json(id, MetadataLevel.of(request).contentType());
        }
        return xml(
                "application/xml;charset=utf-8",
                "<error xmlns=\"" + NAMESPACE + "\"><code>" + code + "</code><message xml:lang=\"en-US\">" + text
                        + "</message></error>");
    }

    private HttpResponse coded(HttpResponse response) {
        if (status == 401) {
            response.header(
                    "WWW-Authenticate",
                    "Bearer authorization_uri=https://login.microsoftonline.com/" + new UUID(0, 0)
                            + "/oauth2/authorize resource_id=https://storage.azure.com");
        }
        return response.header("x-ms-error-code", code).withLength();
    }

    private HttpResponse xml(String type, String document) {
        return new HttpResponse(status).header("Content-Type", type).append(XmlElement.DECLARATION + document);
    }

    public HttpResponse json(String id, String type) {
        return new HttpResponse(status)
                .header("Content-Type", type)
                .append("{\"odata.error\":{\"code\":\"" + code + "\",\"message\":{\"lang\":\"en-US\",\"value\":"
                        + JsonText.quote(text(id)) + "}}}");
    }

    private String text(String id) {
        return getMessage() + "\nRequestId:" + id + "\nTime:" + TimeText.withSevenDigits(Instant.now());
    }
}
