package dev.tablewalk.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** One write, encoded for a batch, so that a packer knows its exact size. */
public final class BatchPart {
    /** An upper bound on what a batch adds around its parts. */
    public static final int ENVELOPE_BYTES = 400;

    private static final int BOUNDARY_BYTES = "--changeset_00000000-0000-0000-0000-000000000000\r\n".length();

    private final Write write;
    private final byte[] bytes;

    /** The base URL ends in a slash. */
    public BatchPart(String baseUrl, WriteRequest request) {
        StringBuilder part = new StringBuilder(request.body().length() + 400)
                .append("Content-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n")
                .append(request.method())
                .append(' ')
                .append(baseUrl)
                .append(request.path())
                .append(" HTTP/1.1\r\n")
                .append("Accept: application/json;odata=minimalmetadata\r\nDataServiceVersion: 3.0\r\n");
        request.headers()
                .forEach((name, value) ->
                        part.append(name).append(": ").append(value).append("\r\n"));
        write = request.write();
        bytes = part.append("\r\n")
                .append(request.body())
                .append("\r\n")
                .toString()
                .getBytes(UTF_8);
    }

    public Write write() {
        return write;
    }

    public int size() {
        return BOUNDARY_BYTES + bytes.length;
    }

    /** No value can pose as a boundary: JSON and URLs hold no raw line break. Azurite needs these two prefixes. */
    public static List<byte[]> join(List<BatchPart> parts, UUID id) {
        byte[] head = ("--batch_" + id + "\r\nContent-Type: multipart/mixed; boundary=changeset_" + id + "\r\n\r\n")
                .getBytes(UTF_8);
        byte[] boundary = ("--changeset_" + id + "\r\n").getBytes(UTF_8);
        byte[] tail = ("--changeset_" + id + "--\r\n--batch_" + id + "--\r\n").getBytes(UTF_8);
        // In pieces, so that a batch in flight does not hold its rows a second time.
        List<byte[]> pieces = new ArrayList<>(List.of(head));
        for (BatchPart part : parts) pieces.addAll(List.of(boundary, part.bytes));
        pieces.add(tail);
        return pieces;
    }

    public static String contentType(UUID id) {
        return "multipart/mixed; boundary=batch_" + id;
    }
}
