package dev.tablewalk.transfer.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.transfer.internal.format.InputFormat;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Parquet, which another library reads and writes for this one. */
public final class ParquetFormat implements InputFormat {
    public static ParquetEngine engine() {
        return ServiceLoader.load(ParquetEngine.class, ParquetEngine.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Parquet needs dev.tablewalk:tablewalk-sql; add it to your dependencies"));
    }

    public static boolean begins(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(4), UTF_8).equals("PAR1");
        }
    }

    @Override
    public String name() {
        return "PARQUET";
    }

    @Override
    public List<String> endings() {
        return List.of("parquet");
    }

    @Override
    public RowFile open(Path path, String name, @Nullable Charset encoding) throws IOException {
        if (Files.isDirectory(path)) {
            throw new JobProblem(Reason.BAD_FILE, name + " is a folder, such as Spark writes; import the files in it");
        }
        if (!begins(path)) throw new JobProblem(Reason.BAD_FILE, name + " does not start as a Parquet file does");
        return new ParquetFile(path, name);
    }
}
