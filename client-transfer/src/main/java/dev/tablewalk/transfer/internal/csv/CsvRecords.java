package dev.tablewalk.transfer.internal.csv;

import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** A CSV file's records. It finds the header line, and from it the delimiter and the line ends. */
final class CsvRecords {
    private static final int MAX_LINES_ABOVE_HEADER = 50;
    private static final int MAX_CELLS = 2 * CsvLayout.MAX_PROPERTIES + 500;
    /** Stands for a stray carriage return while the parser reads. Decoded text never holds a lone surrogate. */
    private static final char STRAY = '\udfff';

    record Line(long line, List<String> cells) {
        /** Empty if the line has no such cell. */
        String cell(int index) {
            return index < 0 || index >= cells.size() ? "" : cells.get(index);
        }
    }

    /** Whether its delimiter and line ends are an export's, so that no spreadsheet has saved it. */
    final boolean isAsExported;

    /** Whether a quote has followed a backslash so far. */
    private boolean sawEscapedQuote;

    private final boolean backslashEscapes;

    final char delimiter;
    final int linesAboveHeader;
    private final TextFile file;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long charsOfRecord;
    private long line;

    /** The header is the first line that has the columns which the keys are made from. */
    CsvRecords(TextFile file, List<String> keyColumns, boolean backslashEscapes) throws IOException {
        this.backslashEscapes = backslashEscapes;
        this.file = file;
        BufferedReader in = file.text();
        int skipped = 0;
        String header;
        Optional<Character> found;
        do {
            file.markRecord();
            header = in.readLine();
            if (header == null || skipped > MAX_LINES_ABOVE_HEADER) {
                throw new JobProblem(
                        keyColumns.contains("RowKey") || keyColumns.contains("PartitionKey")
                                ? Reason.NO_KEYS
                                : Reason.BAD_FILE,
                        file.name() + " has no header line with the columns " + String.join(" and ", keyColumns)
                                + ", parted by commas, semicolons or tabs");
            }
            found = delimiterOf(header, keyColumns);
            skipped++;
        } while (found.isEmpty());
        delimiter = found.get();
        linesAboveHeader = skipped - 1;
        in.reset();
        boolean returnsEndLines = in.skip(header.length()) == header.length() && in.read() == '\r' && in.read() != '\n';
        in.reset();
        isAsExported = delimiter == ','
                && linesAboveHeader == 0
                && in.skip(header.length()) == header.length()
                && in.read() == '\n';
        in.reset();
        boolean spaced = header.indexOf(delimiter) >= 0
                && Stream.of(split(header, delimiter)).skip(1).allMatch(name -> name.isEmpty() || name.startsWith(" "))
                && !header.startsWith(" ");
        parser = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(spaced)
                .setEscape(backslashEscapes ? Character.valueOf('\\') : null)
                .get()
                .parse(new Source(in, returnsEndLines));
        records = parser.iterator();
    }

    private static Optional<Character> delimiterOf(String line, List<String> keyColumns) {
        List<String> wanted = keyColumns.stream().map(CsvRecords::plain).toList();
        return Stream.of(',', ';', '\t', '|')
                .filter(c -> !line.isBlank()
                        && Stream.of(split(line, c))
                                .map(CsvRecords::plain)
                                .toList()
                                .containsAll(wanted))
                // Without key columns every delimiter fits, and the line must show its own.
                .min(Comparator.comparingInt(c -> wanted.isEmpty() ? -split(line, c).length : 0));
    }

    private static String[] split(String line, char delimiter) {
        return line.split(Pattern.quote(String.valueOf(delimiter)), MAX_CELLS + 1);
    }

    /** A name without its case, quotes, spaces and dashes. */
    static String plain(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\s\"_\\-\ufeff]", "");
    }

    /** The next record that is not blank, or null after the last. The first is the header. */
    @Nullable
    Line next() {
        while (true) {
            line = linesAboveHeader + parser.getCurrentLineNumber() + 1;
            charsOfRecord = 0;
            try {
                if (!records.hasNext()) return null;
            } catch (UncheckedIOException e) {
                throw new JobProblem(
                        mayHaveEscapes() ? Reason.BACKSLASH_ESCAPES : Reason.BAD_FILE,
                        file.name() + ", line " + line
                                + ": a quoted cell is not closed, or text follows its closing quote",
                        e);
            }
            List<String> cells =
                    records.next().stream().map(CsvRecords::restore).toList();
            if (!cells.stream().allMatch(String::isBlank)) return new Line(line, cells);
        }
    }

    /** Whether a row that breaks may do so because the file escapes its quotes with backslashes. */
    boolean mayHaveEscapes() {
        return sawEscapedQuote && !backslashEscapes;
    }

    private static String restore(String cell) {
        if (cell.indexOf(STRAY) < 0) return cell;
        StringBuilder text = new StringBuilder();
        cell.codePoints().forEach(c -> text.appendCodePoint(c == STRAY ? '\r' : c));
        return text.toString();
    }

    /** Hides the carriage returns that some versions of Storage Explorer leave unquoted, and bounds a record's size. */
    private final class Source extends FilterReader {
        private final boolean returnsEndLines;
        private boolean quoted;
        private char previous = '\n';
        private int cells;

        Source(BufferedReader in, boolean returnsEndLines) {
            super(in);
            this.returnsEndLines = returnsEndLines;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int read = in.read(buffer, offset, length);
            charsOfRecord += read;
            if (charsOfRecord > TextFile.MAX_RECORD_CHARS) throw file.tooLong(line);
            for (int i = offset; i < offset + read; i++) count(buffer[i]);
            for (int i = offset; i < offset + read && !returnsEndLines; i++) {
                if (buffer[i] == '\r' && (i + 1 < offset + read ? buffer[i + 1] : peek()) != '\n') buffer[i] = STRAY;
            }
            return read;
        }

        /** The parser makes a string for each cell, so a line of too many is refused before it gets there. */
        private void count(char c) {
            sawEscapedQuote |= c == '"' && previous == '\\';
            if (backslashEscapes && previous == '\\') {
                previous = 'x';
                return;
            }
            // Only a quote that starts a cell opens one, or one that doubles the quote which seemed to close it.
            if (c == '"'
                    && (quoted || previous == delimiter || previous == '"' || previous == '\n' || previous == '\r')) {
                quoted = !quoted;
            }
            if (c != ' ' || previous != delimiter) previous = c;
            if (!quoted && (c == '\n' || (c == '\r' && returnsEndLines))) cells = 0;
            if (!quoted && c == delimiter && ++cells >= MAX_CELLS) {
                throw new JobProblem(
                        Reason.BAD_FILE,
                        file.name() + ", line " + line + ": it has over " + Display.count(MAX_CELLS)
                                + " cells, and a row holds at most 252 properties");
            }
        }

        private int peek() throws IOException {
            in.mark(1);
            int next = in.read();
            in.reset();
            return next < 0 ? '\n' : next;
        }
    }
}
