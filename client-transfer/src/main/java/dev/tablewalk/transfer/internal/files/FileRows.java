package dev.tablewalk.transfer.internal.files;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.reshape.DoubtSurvey;
import dev.tablewalk.transfer.internal.reshape.RowAssembler;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import dev.tablewalk.transfer.internal.reshape.TypeSurvey;
import dev.tablewalk.transfer.internal.reshape.ValueCast;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file's rows, for any number of passes. Where their meaning depends on the whole file, a first pass settles it. */
public final class FileRows {
    private final JobContext context;
    private final InputFile input;
    private final RowFile file;

    private final Notices notices;
    private final Map<String, UnaryOperator<Object>> typing = new HashMap<>();

    /** The columns that the user has named, and that no row has had so far. */
    private final Set<String> unseen = new TreeSet<>();

    private boolean hasLineColumn;

    public FileRows(JobContext context, InputFile input, RowFile file) throws IOException {
        this.context = context;
        this.input = input;
        this.file = file;

        notices = context.notices();
        // A CSV header shows which columns there are. In JSON, only the rows do.
        Map<String, EdmType> types = new HashMap<>();
        if (!file.hasHeader()) {
            input.cells()
                    .types()
                    .forEach((name, type) -> types.put(input.shape().names().inFile(name), CellParser.type(type)));
            Stream.of(
                            types.keySet(),
                            input.shape().renames().keySet(),
                            input.shape().ignored())
                    .forEach(unseen::addAll);
        }
        RowSource records = records(true);
        if (input.cells().inferTypes() || input.shape().namesLine() || records.needsSurvey() || !unseen.isEmpty()) {
            survey(records, types.keySet());
        }
        types.forEach((name, type) -> typing.putIfAbsent(name, given(type)));
    }

    private void survey(RowSource records, Set<String> typed) throws IOException {
        boolean infers = input.cells().inferTypes();
        boolean toTheEnd = infers || input.shape().namesLine() || records.needsSurvey();
        Set<String> settled = new HashSet<>(typed);
        settled.addAll(input.shape().ignored());
        TypeSurvey types = new TypeSurvey(input.cells(), !file.hasHeader(), settled);
        DoubtSurvey doubts = new DoubtSurvey(input.cells(), input.shape().names());
        context.events().onStep(JobEvents.Step.CHECK);
        long count = 0;
        boolean anyRow = false;
        for (FileRecord record = next(records);
                record != null && (toTheEnd || !unseen.isEmpty());
                record = next(records)) {
            if (record instanceof FileRecord.Columns columns) {
                anyRow = true;
                unseen.removeAll(columns.values().keySet());
                hasLineColumn |= columns.values().containsKey(RowShape.LINE);
                doubts.add(columns);
                if (infers) types.add(columns);
            }
            rowDone(++count);
        }
        if (anyRow && !unseen.isEmpty()) {
            throw new JobProblem(
                    Reason.BAD_FILE,
                    "No row of " + file.name() + " has " + String.join(" or ", unseen)
                            + ", which is to get a type or a name, or be left out");
        }
        typing.putAll(doubts.settle(notices));
        if (infers) typing.putAll(types.settle(records.hasSemicolons(), notices));
    }

    /** Where the file breaks off, the import itself says so, after it has loaded the rows before. */
    private @Nullable FileRecord next(RowSource records) throws IOException {
        try {
            return records.next();
        } catch (JobProblem e) {
            if (input.cells().inferTypes() || !unseen.isEmpty() || e.reason() != Reason.BAD_FILE) throw e;
            return null;
        }
    }

    private UnaryOperator<Object> given(EdmType type) {
        CellParser parser = new CellParser(input.cells(), false, notices);
        return value -> {
            Object bare = value instanceof FileRecord.BinaryText cell ? cell.text() : FileRecord.Untyped.unwrap(value);
            return bare instanceof String cell ? parser.parse(type, cell) : ValueCast.to(type, bare, parser);
        };
    }

    /** {@code inColumns} says that even a row which is fine as it stands must be taken apart. */
    private RowSource records(boolean inColumns) throws IOException {
        return file.records(input.cells(), input.shape().names(), inColumns, notices);
    }

    /** Starts a pass. It ends any pass before it. */
    public RowReader reader() throws IOException {
        RowSource records = records(input.shape().changesAnything() || !typing.isEmpty());
        RowAssembler assembler = new RowAssembler(input.shape(), typing, input.cells(), notices);
        if (!hasLineColumn) assembler.numberLines();
        return () -> {
            FileRecord record = records.next();
            if (record != null) return assembler.assemble(record);
            file.requireUnchanged();
            return null;
        };
    }

    public void rowDone(long rows) {
        context.rowDone(rows, file::fractionRead);
        context.throwIfCancelled();
    }
}
