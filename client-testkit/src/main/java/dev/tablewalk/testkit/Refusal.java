package dev.tablewalk.testkit;

import java.time.Instant;
import java.util.UUID;

/** An error that the service answers with. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    final String code;

    Refusal(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static Refusal bad(String code, String message) {
        return new Refusal(400, code, message);
    }

    static Refusal invalid(String message) {
        return bad("InvalidInput", message);
    }

    static Refusal notFound() {
        return new Refusal(404, "ResourceNotFound", "The specified resource does not exist.");
    }

    Refusal atIndex(int index) {
        return new Refusal(status, code, index + ":" + getMessage());
    }

    Answer answer() {
        String text = getMessage() + "\nRequestId:" + UUID.randomUUID() + "\nTime:" + Instant.now();
        return Answer.json(
                status,
                "{\"odata.error\":{\"code\":\"" + code + "\",\"message\":{\"lang\":\"en-US\",\"value\":"
                        + RowJson.quote(text) + "}}}");
    }
}
