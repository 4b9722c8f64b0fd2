package dev.tablewalk.transfer.internal.sync;

import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.transfer.internal.io.TempFile;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The keys, ETags and lists of copies of any number of rows that are to be deleted later. They wait in a temporary file, made for the first. */
final class PendingDeletes implements Closeable {
    private @Nullable TempFile file;
    private long count;

    void add(Entity row) throws IOException {
        if (file == null) file = new TempFile();
        for (String text : List.of(row.partitionKey(), row.rowKey(), row.etag().orElseThrow())) {
            file.output().writeUTF(text);
        }
        file.output().writeUTF(row.find(CopyRows.PROPERTY).orElse(null) instanceof String copies ? copies : "");
        count++;
    }

    /** Reads them, once. */
    void forEach(Consumer<Entity> consumer) throws IOException {
        if (file == null) return;
        DataInputStream in = file.input();
        for (long i = 0; i < count; i++) {
            consumer.accept(Entity.builder("", "")
                    .unchecked()
                    .key(in.readUTF(), in.readUTF())
                    .etag(in.readUTF())
                    .set(CopyRows.PROPERTY, in.readUTF())
                    .build());
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) file.close();
    }
}
