package dev.tablewalk.transfer.internal.weblog;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The hits of a log, as columns with their keys. A server writes new directives whenever it restarts, and the fields may change with them. */
final class LogSource implements RowSource {
    private static final Pattern DIRECTIVE = Pattern.compile("(?is)#(Date|Fields):(.*)");

    /** A file that has been left alone for longer is no longer being written. */
    private static final Duration QUIET = Duration.ofHours(1);

    private final TextFile text;
    private final CellSettings settings;
    private final ColumnNames names;
    private final Notices notices;
    private final LineEndReader reader;
    private @Nullable String ahead;
    private long number;
    private @Nullable LogFields fields;
    private String sectionDate = "";
    private final HitKeys keys = new HitKeys();
    private Instant latest = Instant.MIN;

    /** Remembers whether the text so far ends in a line break, which {@code readLine} does not tell. */
    private static final class LineEndReader extends FilterReader {
        boolean atLineStart = true;

        LineEndReader(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            if (count > 0) atLineStart = buffer[offset + count - 1] == '\n' || buffer[offset + count - 1] == '\r';
            return count;
        }
    }

    private final BufferedReader lines;

    LogSource(TextFile text, CellSettings settings, ColumnNames names, Notices notices) throws IOException {
        this.text = text;
        this.settings = settings;
        this.names = names;
        this.notices = notices;
        text.requireShortLines();
        String start = text.start().trim();
        if (!start.isEmpty() && !start.startsWith("#")) throw noFields(1);
        reader = new LineEndReader(text.text());
        lines = new BufferedReader(reader);
        ahead = lines.readLine();
    }

    @Override
    public boolean needsSurvey() {
        return false;
    }

    @Override
    public @Nullable FileRecord next() throws IOException {
        while (ahead != null) {
            // Trimming also drops the zeros with which IIS fills the space that it has set aside.
            String line = ahead.replace("\ufeff", "").trim();
            ahead = lines.readLine();
            number++;
            if (line.isEmpty()) continue;
            if (ahead == null && !reader.atLineStart) return line.startsWith("#") ? null : unfinished(line);
            if (!line.startsWith("#")) return hit(line);
            Matcher directive = DIRECTIVE.matcher(line);
            if (directive.matches()) {
                follow(directive.group(1), directive.group(2).trim());
            }
        }
        return null;
    }

    /** Its last value may lack digits, so it is never imported. */
    private @Nullable FileRecord unfinished(String line) {
        if (text.modified().isBefore(Instant.now().minus(QUIET))) {
            return bad(
                    line,
                    new IllegalArgumentException(
                            "it has no line break, so it may have been cut; if it is whole, add one"));
        }
        notices.tell(
                Reason.UNFINISHED_LINE,
                "line " + number + " of " + text.name() + " has no line break yet, so it is left for the next import");
        return null;
    }

    private void follow(String directive, String value) {
        if (directive.equalsIgnoreCase("Date")) {
            keys.beginSection(value);
            sectionDate = value;
            latest = Instant.MIN;
            return;
        }
        try {
            fields = new LogFields(value);
        } catch (IllegalArgumentException e) {
            throw new JobProblem(Reason.BAD_FILE, text.name() + ", line " + number + ": " + e.getMessage(), e);
        }
    }

    private FileRecord hit(String line) {
        if (fields == null) throw noFields(number);
        try {
            Map<String, String> cells = fields.cells(line);
            String clock = cells.remove("time");
            Instant time = fields.has("date") ? instant(cells.remove("date"), clock) : onTheSectionsDay(clock);
            Map<String, Object> values = new LinkedHashMap<>();
            values.put("time", time);
            cells.forEach((name, cell) -> {
                boolean asText = names.ignored().contains(name)
                        || settings.typeOf(name, names).isPresent();
                if (!settings.isNull(cell)) {
                    values.put(name, asText ? new FileRecord.Untyped(cell) : LogFields.typed(name, cell));
                }
            });
            names.ignored().stream().filter(fields::has).forEach(name -> values.putIfAbsent(name, ""));
            EntityKey key = keys.next(time, line);
            values.put("PartitionKey", key.partitionKey());
            values.put("RowKey", key.rowKey());
            return new FileRecord.Columns(number, number, values, () -> line, true, FileRecord.Doubt.NONE);
        } catch (IllegalArgumentException e) {
            return bad(line, e);
        }
    }

    private Instant onTheSectionsDay(@Nullable String clock) {
        Instant time = instant(sectionDate.replaceFirst("[ \\t].*", ""), clock);
        if (time.isAfter(latest)) latest = time;
        if (time.isBefore(latest.minus(QUIET))) {
            // No later line of this section can be trusted either.
            latest = Instant.MAX;
            throw new IllegalArgumentException(
                    "the log has no date field and has passed midnight, so its day is not known");
        }
        return time;
    }

    /** The format has all times in UTC. */
    private static Instant instant(@Nullable String date, @Nullable String clock) {
        try {
            return Texts.cutTime(LocalDateTime.parse(date + "T" + clock).toInstant(ZoneOffset.UTC));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    Display.quote(requireNonNullElse(date, "-") + " " + requireNonNullElse(clock, "-"))
                            + " is no date and time like 2024-02-29 13:05:00",
                    e);
        }
    }

    private FileRecord bad(String line, IllegalArgumentException cause) {
        return new ParsedRow.Bad(number, "", JobProblem.ofRow(cause), line);
    }

    private JobProblem noFields(long line) {
        return new JobProblem(
                Reason.UNKNOWN_FORMAT,
                text.name() + ", line " + line + ": no #Fields line comes before it, so this is no W3C log");
    }
}
