package dev.tablewalk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An HTTP response, alone or inside a batch. */
final class Answer {
    final int status;
    final Map<String, String> headers = new LinkedHashMap<>();
    /** Kept in pieces so that a page is written straight from its rows' stored bytes. */
    final List<byte[]> body = new ArrayList<>();

    Answer(int status) {
        this.status = status;
    }

    static Answer json(int status, String text) {
        return new Answer(status)
                .header("Content-Type", "application/json;odata=minimalmetadata;streaming=true;charset=utf-8")
                .append(text);
    }

    Answer header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    Answer append(String text) {
        body.add(text.getBytes(UTF_8));
        return this;
    }

    long length() {
        long length = 0;
        for (byte[] piece : body) length += piece.length;
        return length;
    }

    String head() {
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " " + reason() + "\r\n");
        headers.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        return head.append("\r\n").toString();
    }

    private String reason() {
        return switch (status) {
            case 200 -> "OK";
            case 201 -> "Created";
            case 202 -> "Accepted";
            case 204 -> "No Content";
            case 400 -> "Bad Request";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 409 -> "Conflict";
            case 412 -> "Precondition Failed";
            default -> "Error";
        };
    }
}
