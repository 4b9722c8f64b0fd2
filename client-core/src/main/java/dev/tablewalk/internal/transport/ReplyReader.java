package dev.tablewalk.internal.transport;

import java.io.IOException;

/** Reads a successful reply. It may throw an {@link AttemptFailure} for an error inside it. */
interface ReplyReader<T> {
    T read(ReplyStream reply) throws IOException;
}
