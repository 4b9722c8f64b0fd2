package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The service answers an ETag that it could not have issued, such as one from a browser's If-Match, with a bare 400. No row
 * has that version, so it is reported as any other condition that failed.
 */
final class ForeignEtags {
    private static final Pattern ISSUED =
            Pattern.compile("\\*|W/\"datetime'\\d{4}-\\d\\d-\\d\\dT\\d\\d(%3A|:)\\d\\d(%3A|:)\\d\\d(\\.\\d+)?Z'\"");
    private static final Set<String> CODES = Set.of("InvalidInput", "InvalidHeaderValue", "InvalidOperation");

    private ForeignEtags() {}

    /** The exception to throw for a failure of these writes. */
    static TableException explain(TableException failure, List<Write> writes) {
        int index = writes.size() == 1 ? 0 : failure.writeIndex().orElse(-1);
        if (failure.getClass() != TableException.class
                || failure.status() != 400
                || !CODES.contains(failure.code())
                || index < 0) {
            return failure;
        }
        Write write = writes.get(index);
        String etag = write.entity().etag().orElse("*");
        if (!write.isConditional() || ISSUED.matcher(etag).matches()) return failure;
        return new StaleEntityException(
                failure.getMessage() + ". " + Text.quote(etag) + " is not an ETag that the service gave out",
                new TableException.Details(
                        failure.status(),
                        failure.code(),
                        failure.requestId().orElse(null),
                        failure.attempts(),
                        write.entity().key(),
                        failure.writeIndex().orElse(-1)));
    }
}
