package dev.tablewalk;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.EntityReader;
import dev.tablewalk.internal.wire.EntityWriter;
import dev.tablewalk.internal.wire.MalformedException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.io.IOException;

/**
 * Entities as the service's own JSON, on one line, with {@code @odata.type} on every Int64, Double, DateTime, Guid and
 * Binary. Lossless but for the ETag. Thread-safe.
 */
public final class EntityJson {
    private EntityJson() {}

    /** The keys, the timestamp if there is one, and the properties. It holds no raw control character. */
    public static String write(Entity entity) {
        return EntityWriter.write(entity, true, new StringBuilder(512)).toString();
    }

    /**
     * Reads one entity. The service's limits are left to the service, so that any row that it once held can go back.
     * A malformed Timestamp is ignored, since it is never sent.
     *
     * @throws EntityDataException if one property is at fault
     * @throws IllegalArgumentException if the text is not an entity
     */
    public static Entity read(String json) {
        try {
            return EntityReader.readStored(json);
        } catch (MalformedException e) {
            String message = String.valueOf(e.getMessage());
            if (e.member().isEmpty()) throw new IllegalArgumentException(message);
            throw new EntityDataException(e.key(), e.member(), message, null);
        } catch (IOException e) {
            String problem = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("not valid JSON: "
                    + Text.printable(
                            String.valueOf(problem)
                                    .replaceAll("(?s)( \\((start marker|for Object)|: (enable|maybe)).*", ""),
                            200));
        }
    }
}
