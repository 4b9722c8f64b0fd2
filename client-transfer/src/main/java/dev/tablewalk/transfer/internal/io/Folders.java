package dev.tablewalk.transfer.internal.io;

import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** What jobs need of folders. */
public final class Folders {
    private Folders() {}

    /** Makes a folder's names durable. Windows cannot open a folder for that. */
    public static void sync(Path folder) throws IOException {
        if (File.separatorChar != '/') return;
        try (FileChannel channel = FileChannel.open(folder)) {
            try {
                channel.force(true);
            } catch (ClosedByInterruptException e) {
                throw e;
            } catch (IOException unsupported) {
                // Some file systems, such as CIFS, cannot sync a folder. Its files have been synced one by one.
            }
        }
    }
}
