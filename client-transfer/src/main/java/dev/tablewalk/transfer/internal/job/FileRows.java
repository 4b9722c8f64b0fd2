package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.FileFormat;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.csv.CellParser;
import dev.tablewalk.transfer.internal.csv.CsvRowReader;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.RecordReader;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import dev.tablewalk.transfer.internal.reshape.RowAssembler;
import dev.tablewalk.transfer.internal.reshape.TypeSurvey;
import dev.tablewalk.transfer.internal.reshape.ValueCast;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** A file's rows, for any number of passes. Where types depend on the whole file, a first pass settles them. */
final class FileRows {
    private final JobContext context;
    private final InputFile input;
    private final TextFile text;
    private final FileFormat format;
    private final Notices notices;
    private final Map<String, UnaryOperator<Object>> typing = new HashMap<>();

    FileRows(JobContext context, InputFile input, TextFile text) throws IOException {
        this.context = context;
        this.input = input;
        this.text = text;
        Optional<FileFormat> named = input.namedFormat();
        format = named.isPresent() ? named.get() : FileFormats.ofContent(text);
        notices = context.notices();
        // A CSV header shows which columns there are. In JSON, only the rows do.
        Map<String, EdmType> types = new HashMap<>();
        Set<String> expected = new TreeSet<>();
        if (format == FileFormat.JSONL) {
            input.cells()
                    .types()
                    .forEach((name, type) -> types.put(input.shape().names().inFile(name), CellParser.type(type)));
            expected.addAll(types.keySet());
            expected.addAll(input.shape().renames().keySet());
        }
        if (input.cells().inferTypes() || !expected.isEmpty()) survey(types.keySet(), expected);
        types.forEach((name, type) -> typing.put(name, given(type)));
    }

    private void survey(Set<String> typed, Set<String> expected) throws IOException {
        TypeSurvey survey = new TypeSurvey(input.cells(), format == FileFormat.JSONL, typed);
        RecordReader records = records();
        context.listener().onStep(TransferListener.Step.CHECK);
        long count = 0;
        boolean anyRow = false;
        for (FileRecord record = records.next(); record != null; record = records.next()) {
            if (record instanceof FileRecord.Columns columns) {
                anyRow = true;
                expected.removeAll(columns.values().keySet());
                if (input.cells().inferTypes()) survey.add(columns);
            }
            rowDone(++count);
            if (expected.isEmpty() && !input.cells().inferTypes()) return;
        }
        if (anyRow && !expected.isEmpty()) {
            throw new JobProblem(
                    TransferReason.BAD_FILE,
                    "No row of " + text.name() + " has " + String.join(" or ", expected)
                            + ", which is to get a type or a name");
        }
        if (input.cells().inferTypes()) {
            typing.putAll(survey.settle(records instanceof CsvRowReader csv && csv.hasSemicolons(), notices));
        }
    }

    private UnaryOperator<Object> given(EdmType type) {
        CellParser parser = new CellParser(input.cells(), false, notices);
        return value -> {
            Object bare = FileRecord.Untyped.unwrap(value);
            return bare instanceof String cell ? parser.parse(type, cell) : ValueCast.to(type, bare, parser);
        };
    }

    private RecordReader records() throws IOException {
        text.rewind();
        return FileFormats.reader(format, text, input.cells(), input.shape(), notices);
    }

    /** Starts a pass. It ends any pass before it. */
    RowReader reader() throws IOException {
        RecordReader records = records();
        RowAssembler assembler = new RowAssembler(input.shape(), typing, input.cells(), notices);
        return () -> {
            FileRecord record = records.next();
            if (record != null) return assembler.assemble(record);
            text.requireUnchanged();
            return null;
        };
    }

    void rowDone(long rows) {
        context.rowDone(rows, text::fractionRead);
        context.throwIfCancelled();
    }
}
