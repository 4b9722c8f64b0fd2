package dev.tablewalk.testkit.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An HTTP response, alone or inside a batch. */
public final class HttpResponse {
    private final int status;
    final Map<String, String> headers = new LinkedHashMap<>();
    /** Kept in pieces so that a page is written straight from its rows' stored bytes. */
    private final List<byte[]> body = new ArrayList<>();

    public HttpResponse(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    public List<byte[]> body() {
        return body;
    }

    /** Storage sends most bodies in chunks. This makes the reply one of the few that name their length. */
    HttpResponse withLength() {
        return header("Content-Length", Long.toString(length()));
    }

    public Set<String> headerNames() {
        return headers.keySet();
    }

    public HttpResponse header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Adds the other's headers and body after this one's. */
    public HttpResponse addAll(HttpResponse other) {
        headers.putAll(other.headers);
        body.addAll(other.body);
        return this;
    }

    public HttpResponse append(String text) {
        body.add(text.getBytes(UTF_8));
        return this;
    }

    public long length() {
        long length = 0;
        for (byte[] piece : body) length += piece.length;
        return length;
    }

    public String head() {
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " " + reason() + "\r\n");
        headers.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        return head.append("\r\n").toString();
    }

    private String reason() {
        return switch (status) {
            case 100 -> "Continue";
            case 200 -> "OK";
            case 201 -> "Created";
            case 202 -> "Accepted";
            case 204 -> "No Content";
            case 400 -> "Bad Request";
            case 401 -> "Unauthorized";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 405 -> "Method Not Allowed";
            case 409 -> "Conflict";
            case 412 -> "Precondition Failed";
            case 413 -> "Request Entity Too Large";
            case 415 -> "Unsupported Media Type";
            case 503 -> "Service Unavailable";
            default -> "Error";
        };
    }
}
