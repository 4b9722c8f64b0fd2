package dev.tablewalk.testkit.internal.http;

import java.time.Instant;
import java.util.UUID;

/** An error that the service answers with. */
public final class ServiceError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    final String code;

    public ServiceError(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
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

    public boolean isBusy() {
        return status == 503;
    }

    public static ServiceError notFound() {
        return new ServiceError(404, "ResourceNotFound", "The specified resource does not exist.");
    }

    public ServiceError atIndex(int index) {
        return new ServiceError(status, code, index + ":" + getMessage());
    }

    public HttpResponse response() {
        String text = getMessage() + "\nRequestId:" + UUID.randomUUID() + "\nTime:" + Instant.now();
        return HttpResponse.json(
                status,
                "{\"odata.error\":{\"code\":\"" + code + "\",\"message\":{\"lang\":\"en-US\",\"value\":"
                        + JsonText.quote(text) + "}}}");
    }
}
