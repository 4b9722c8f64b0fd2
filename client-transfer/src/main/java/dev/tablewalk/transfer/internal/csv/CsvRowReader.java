package dev.tablewalk.transfer.internal.csv;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Storage Explorer's CSV, as entities. */
public final class CsvRowReader implements RowReader {
    private static final int LOOK_AHEAD = 20;

    /** A property's column. */
    private static final class Column {
        final String name;
        final int index;
        int typeIndex = -1;
        /** The last type named, which later cells without one inherit. */
        @Nullable
        EdmType type;
        /** A rejected row may have named another. */
        boolean typeInDoubt;

        Column(String name, int index) {
            this.name = name;
            this.index = index;
        }
    }

    private final CsvRecords records;
    private final CellSettings options;
    private final CellParser parser;
    private final List<String> header;
    private final List<Column> columns = new ArrayList<>();
    private final Map<String, Integer> system = new HashMap<>();
    private final Deque<CsvRecords.Line> ahead = new ArrayDeque<>();
    /** Version 1.40 names all types on the first row alone, so there a type beside an empty cell is no empty string. */
    private boolean typesOnlyAnnounced;

    /** The column being read, for a reject. */
    private String currentColumn = "";

    public CsvRowReader(TextFile file, CellSettings options, BiConsumer<TransferReason, String> notices)
            throws IOException {
        this.options = options;
        records = new CsvRecords(file);
        parser = new CellParser(options, records.delimiter == ';', notices);
        header = requireNonNull(records.next()).cells();
        if (records.linesAboveHeader > 0) {
            notices.accept(
                    TransferReason.INPUT_IGNORED,
                    "the header is on line " + (records.linesAboveHeader + 1) + "; what is above it is ignored");
        }
        try {
            readHeader(notices);
        } catch (IllegalArgumentException e) {
            throw new JobProblem(TransferReason.BAD_FILE, file.path() + ", header: " + e.getMessage(), e);
        }
        while (ahead.size() < LOOK_AHEAD) {
            CsvRecords.Line record = records.next();
            if (record == null) break;
            ahead.add(record);
        }
        ahead.forEach(record -> record.cells().forEach(parser::preview));
        typesOnlyAnnounced = ahead.stream()
                .skip(1)
                .anyMatch(record -> columns.stream()
                        .anyMatch(column -> column.typeIndex >= 0
                                && !cell(record, column.index).isEmpty()
                                && cell(record, column.typeIndex).isBlank()));
    }

    private static boolean standsFor(String name, String system, List<String> names) {
        return system.equals("Timestamp")
                ? name.equalsIgnoreCase(system) && !names.contains(name + CsvLayout.TYPE)
                : CsvRecords.plain(name).equals(CsvRecords.plain(system));
    }

    private void readHeader(BiConsumer<TransferReason, String> notices) {
        List<String> names = header.stream()
                .map(name -> text(name).replace('\u00a0', ' ').strip())
                .toList();
        Set<String> seen = new HashSet<>();
        Map<Integer, String> partners = new TreeMap<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isEmpty()) continue;
            if (!seen.add(name)) throw new IllegalArgumentException("the column " + name + " appears twice");
            // A property may be called "timestamp", beside the service's own column.
            Optional<String> own = ServiceLimits.SYSTEM_PROPERTIES.stream()
                    .filter(exact -> exact.equals(name) || (!names.contains(exact) && standsFor(name, exact, names)))
                    .findFirst();
            if (own.isPresent() && own.get().equals("Timestamp") && !name.equals("Timestamp")) {
                notices.accept(
                        TransferReason.INPUT_IGNORED,
                        "the column " + name + " is taken for the service's Timestamp and ignored; a column " + name
                                + "@type would make it a property");
            }
            if (name.matches("(?is).*@\\s*type")) {
                partners.put(i, name.substring(0, name.lastIndexOf('@')).strip());
            } else if (own.isPresent()) {
                if (system.put(own.get(), i) != null) {
                    throw new IllegalArgumentException("the column " + own.get() + " appears twice");
                }
            } else {
                ServiceLimits.checkPropertyName(name);
                columns.add(new Column(name, i));
            }
        }
        if (!system.containsKey("PartitionKey") || !system.containsKey("RowKey")) {
            throw new IllegalArgumentException("it needs the columns PartitionKey and RowKey");
        }
        partners.forEach((index, name) -> {
            if (!ServiceLimits.SYSTEM_PROPERTIES.stream()
                            .map(CsvRecords::plain)
                            .toList()
                            .contains(CsvRecords.plain(name))
                    || find(name).isPresent()) {
                column(name).typeIndex = index;
            }
        });
        options.types().forEach((name, type) -> column(name).type = CellParser.type(type));
    }

    private Optional<Column> find(String name) {
        return columns.stream()
                .filter(column -> column.name.equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.name.equalsIgnoreCase(name))
                        .findFirst());
    }

    private Column column(String name) {
        return find(name)
                .orElseThrow(() ->
                        new IllegalArgumentException("a type is given for " + name + ", but there is no such column"));
    }

    @Override
    public @Nullable ParsedRow next() {
        CsvRecords.Line record;
        do {
            record = ahead.isEmpty() ? records.next() : ahead.remove();
        } while (record != null && record.cells().equals(header));
        if (record == null) return null;
        try {
            return new ParsedRow.Good(record.line(), entity(record));
        } catch (IllegalArgumentException e) {
            return new ParsedRow.Bad(record.line(), currentColumn, JobProblem.ofRow(e), CsvLayout.join(record.cells()));
        } finally {
            typesOnlyAnnounced = false;
        }
    }

    private Entity entity(CsvRecords.Line record) {
        currentColumn = "";
        try {
            checkShape(record.cells());
        } catch (IllegalArgumentException e) {
            if (record.cells().stream()
                    .anyMatch(cell -> CellParser.findType(cell).isPresent())) {
                columns.forEach(column -> column.typeInDoubt = column.typeIndex >= 0);
            }
            throw e;
        }
        // Before anything else can fail, since later rows may depend on these.
        String badType = null;
        for (Column column : columns) {
            String type = cell(record, column.typeIndex);
            if (type.isBlank()) continue;
            Optional<EdmType> known = CellParser.findType(type);
            column.typeInDoubt = known.isEmpty();
            if (known.isPresent()) {
                column.type = known.get();
            } else {
                currentColumn = column.name + CsvLayout.TYPE;
                badType = type;
            }
        }
        if (badType != null) throw CellParser.unknownType(badType);
        if (isAnnotation(record)) {
            throw new IllegalArgumentException(
                    "it has no RowKey, type or Timestamp, so it looks like a line of totals or units; give it one if it is a row");
        }
        Entity.Builder entity = Entity.builder(key(record, "PartitionKey"), key(record, "RowKey"));
        for (Column column : columns) {
            currentColumn = column.name;
            String cell = text(cell(record, column.index));
            boolean canBeEmpty = column.type == EdmType.STRING || column.type == EdmType.BINARY;
            if (cell.isEmpty()
                    && (!canBeEmpty
                            || typesOnlyAnnounced
                            || cell(record, column.typeIndex).isBlank())) {
                continue;
            }
            if (column.typeInDoubt) {
                throw new IllegalArgumentException("its type would come from an earlier row that was rejected");
            }
            if (column.type != null) {
                entity.set(column.name, cell.isBlank() && !canBeEmpty ? null : parser.parse(column.type, cell));
            } else {
                entity.set(column.name, options.inferTypes() ? CellParser.infer(cell) : cell);
            }
        }
        currentColumn = "";
        return entity.build();
    }

    /** Empty keys are legal, so only a line that has nothing of a real row about it is doubted. */
    private boolean isAnnotation(CsvRecords.Line record) {
        return systemCell(record, "RowKey").isEmpty()
                && systemCell(record, "Timestamp").isBlank()
                && systemCell(record, "PartitionKey").matches("(?iu)\\s*((grand |sub)?totals?|sum|summe|合計)?:?\\s*")
                && columns.stream()
                        .allMatch(column -> cell(record, column.typeIndex).isBlank());
    }

    private String systemCell(CsvRecords.Line record, String name) {
        return cell(record, system.getOrDefault(name, -1));
    }

    private void checkShape(List<String> cells) {
        for (int i = 0; i < Math.max(cells.size(), header.size()); i++) {
            boolean named = i < header.size() && !header.get(i).isBlank();
            if (named && i >= cells.size()) {
                throw new IllegalArgumentException(
                        "the row has " + cells.size() + " cells, but the header has " + header.size());
            }
            if (!named && i < cells.size() && !cells.get(i).isBlank()) {
                throw new IllegalArgumentException(
                        "cell " + (i + 1) + " has a value but no name in the header; does a value need quotes?");
            }
        }
    }

    private String key(CsvRecords.Line record, String name) {
        currentColumn = name;
        return RowReader.requireLegalKey(text(systemCell(record, name)));
    }

    private static String cell(CsvRecords.Line record, int index) {
        return index < 0 || index >= record.cells().size() ? "" : record.cells().get(index);
    }

    private String text(String cell) {
        return options.rawCells() ? cell : FormulaGuard.remove(cell);
    }
}
