package dev.tablewalk.cli.inspect;

import dev.tablewalk.Estimate;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a few hundred requests show of a table. */
public final class TableDescription {
    /** Azure's documented targets in rows a second, of which a job takes from about half to all. */
    private static final int ACCOUNT_RATE = 20_000;

    private static final int PARTITION_RATE = 2000;

    /** The high end is null where nothing can be guessed. */
    private record Range(long least, @Nullable Long most) {
        Range scaled(double low, double high) {
            return new Range((long) (least * low), most == null ? null : (long) Math.ceil(most * high));
        }

        String words(LongFunction<String> unit) {
            if (most == null) return "at least " + unit.apply(least);
            return unit.apply(least).equals(unit.apply(most))
                    ? unit.apply(least)
                    : unit.apply(least) + " to " + unit.apply(most);
        }

        Summary json(boolean estimate) {
            return new Summary().put("least", least).put("most", most).put("estimate", estimate);
        }
    }

    private final String name;
    private final boolean counted;
    private final TableSample sample;
    private final Range rows;
    private final Range bytes;
    private final Range seconds;

    public TableDescription(Table table) {
        name = table.name();
        Query<Entity> all = table.query();
        Estimate estimate = all.estimate();
        counted = estimate.isExact();
        sample = new TableSample(all, estimate.pieces());
        long least = Math.max(sample.rows, counted ? estimate.least() : rounded(estimate.least(), RoundingMode.DOWN));
        rows = new Range(
                least,
                estimate.most().isEmpty()
                        ? null
                        : (Long) Math.max(
                                least, counted ? least : rounded(estimate.most().getAsLong(), RoundingMode.UP)));
        double rowBytes = (double) sample.bytes / Math.max(1, sample.rows);
        bytes = isWhole() ? new Range(sample.bytes, sample.bytes) : rows.scaled(rowBytes * 0.8, rowBytes * 1.25);
        double rate = Math.min(ACCOUNT_RATE, PARTITION_RATE * Math.max(1, sample.partitions.size()));
        seconds = rows.scaled(1 / rate, 2 / rate);
    }

    /** More digits would claim a precision that is not there. */
    private static long rounded(long number, RoundingMode way) {
        return new BigDecimal(number, new MathContext(2, way)).longValue();
    }

    private boolean isWhole() {
        return counted && sample.rows == rows.least;
    }

    public void addTo(Summary part) {
        part.put("rows", rows.json(!counted))
                .put("bytes", bytes.json(!isWhole()))
                .put("scanSeconds", seconds.json(true))
                .put("sampledRows", sample.rows)
                .put("sampledCopies", sample.copies);
        if (sample.rows == 0) return;
        if (!sample.written.isEmpty()) {
            part.put(
                    "lastWritten",
                    new Summary()
                            .put("oldest", written(0))
                            .put("median", written(0.5))
                            .put("newest", written(1)));
        }
        Map.of("partitionKeys", sample.partitionKeys, "rowKeys", sample.rowKeys)
                .forEach((list, keys) -> keys.commonest()
                        .forEach(form -> part.append(
                                list,
                                new Summary()
                                        .put("pattern", form.pattern())
                                        .put("example", form.example())
                                        .put("sampledRows", form.keys()))));
        sample.typesByColumn.forEach((column, types) -> {
            Summary counts = new Summary();
            types.forEach(counts::put);
            part.append(
                    "columns",
                    new Summary()
                            .put("name", column)
                            .put("sampledRows", total(types))
                            .put("types", counts));
        });
    }

    public List<String> lines() {
        if (sample.rows == 0) return List.of(name + ": no rows");
        List<String> lines = new ArrayList<>(List.of(name));
        lines.add(line("Rows", rows.words(Words::count) + (counted ? "" : " (estimate)")));
        lines.add(line("Size", bytes.words(TableDescription::size) + (isWhole() ? "" : " (estimate)")));
        lines.add(line("A scan", seconds.words(TableDescription::time) + " (estimate, at Azure's documented limits)"));
        lines.add(
                isWhole()
                        ? "  In all rows:"
                        : "  In a sample of " + Words.rows(sample.rows) + ", which may miss rare columns:");
        if (!sample.written.isEmpty()) {
            lines.add(line("Last written", written(0) + " to " + written(1) + ", half before " + written(0.5)));
        }
        if (sample.copies > 0) {
            lines.add(line("Copies", share(sample.copies) + " are copies that a mapped class keeps"));
        }
        addForms(lines, "PartitionKey", sample.partitionKeys);
        addForms(lines, "RowKey", sample.rowKeys);
        sample.typesByColumn.forEach((column, types) -> lines.add(line(
                column,
                types.entrySet().stream()
                        .map(type -> type.getKey().replace("Edm.", "") + " in " + share(type.getValue()))
                        .collect(Collectors.joining(", ")))));
        return lines;
    }

    private void addForms(List<String> lines, String key, KeyPatterns keys) {
        for (KeyPatterns.Form form : keys.commonest()) {
            String pattern = form.pattern().equals(form.example())
                    ? Words.quote(form.example())
                    : form.pattern() + ", like " + Words.quote(form.example()) + ",";
            lines.add(line(key, pattern + " in " + share(form.keys())));
        }
    }

    private static String line(String label, String text) {
        return Words.printable(String.format(Locale.ROOT, "  %-16s %s", label, text));
    }

    private static long total(Map<String, Long> types) {
        return types.values().stream().mapToLong(Long::longValue).sum();
    }

    private Instant written(double share) {
        return sample.written.get((int) (share * (sample.written.size() - 1))).truncatedTo(ChronoUnit.SECONDS);
    }

    /** Rounded down, so that 100% means every row. */
    private String share(long count) {
        long percent = 100 * count / sample.rows;
        return percent == 0 ? "under 1%" : percent + "%";
    }

    private static String size(long bytes) {
        int unit = (int) Math.min(4, Math.log10((double) Math.max(1, bytes)) / 3);
        return new BigDecimal((double) bytes / Math.pow(1000, unit), new MathContext(2)).toPlainString() + " "
                + List.of("B", "kB", "MB", "GB", "TB").get(unit);
    }

    private static String time(long seconds) {
        if (seconds < 120) return Math.max(1, seconds) + " s";
        return seconds < 7200 ? Math.round(seconds / 60.0) + " min" : Math.round(seconds / 3600.0) + " h";
    }
}
