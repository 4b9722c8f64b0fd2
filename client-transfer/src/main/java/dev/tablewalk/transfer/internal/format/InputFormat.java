package dev.tablewalk.transfer.internal.format;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A format that can be read. To add one, implement this in a package of its own, and list it in {@code FileFormats}. */
public interface InputFormat {
    /** That of its constant in the public {@code FileFormat}. It enters checkpoints, so it never changes. */
    String name();

    /** The endings of the files that it reads. */
    List<String> endings();

    /** The name is for messages. The encoding is null if none was given. */
    RowFile open(Path path, String name, @Nullable Charset encoding) throws IOException;
}
