package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;

/** What all files of text have in common, whatever the format of their records. */
public interface TextBackedFile extends RowFile {
    TextFile text();

    @Override
    default String name() {
        return text().name();
    }

    @Override
    default long checksum() {
        return text().checksum();
    }

    @Override
    default double fractionRead() {
        return text().fractionRead();
    }

    @Override
    default void requireUnchanged() throws IOException {
        text().requireUnchanged();
    }

    @Override
    default void close() throws IOException {
        text().close();
    }
}
