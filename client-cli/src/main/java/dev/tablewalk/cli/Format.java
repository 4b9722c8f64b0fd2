package dev.tablewalk.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The two file formats. */
enum Format {
    JSONL,
    CSV;

    static Optional<Format> of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        if (name.matches("(?s).*\\.(jsonl|ndjson|json)")) return Optional.of(JSONL);
        return name.matches("(?s).*\\.(csv|tsv|txt)") ? Optional.of(CSV) : Optional.empty();
    }
}
