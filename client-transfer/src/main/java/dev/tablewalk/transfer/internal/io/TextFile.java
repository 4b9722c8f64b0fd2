package dev.tablewalk.transfer.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A user's file as text, gzipped or not. It is decoded once from end to end before any of it is used, so that a wrong
 * encoding, a cut archive or an oversized line stops an import before its first write.
 */
public final class TextFile implements Closeable {
    /** A row of 1 MiB, with every character escaped, still fits. */
    public static final int MAX_RECORD_CHARS = 4_000_000;

    /** It is stripped like the others, but the encoding has to be named. */
    private static final ByteOrderMark GB18030_MARK = new ByteOrderMark("GB18030", 0x84, 0x31, 0x95, 0x33);

    /** How a file starts that may be one list of objects, perhaps within an object. */
    private static final Pattern MAY_BE_A_LIST = Pattern.compile("(?s)\\[|\\{.*?:\\s*+\\[\\s*+\\{");

    private static final int START_CHARS = 4096;

    private final Path path;
    private final String name;
    private final Charset charset;
    private final FileTime modified;
    private BufferedReader text;
    /** Of the bytes, so that a checkpoint can tell whether the file is still the same. */
    private final long checksum;

    private FileInputStream file;

    /** The first line that is too long for a row, or zero. */
    private long longLine;

    private final long size;
    private final long characters;

    /** The bytes that were checked. No later pass reads past them. */
    private final long checkedBytes;

    private final boolean mayGrow;

    /** The name is for messages. A file that may grow, as a log does, is read as far as it went when it was opened. */
    public TextFile(Path path, String name, @Nullable Charset given, boolean mayGrow) throws IOException {
        this.mayGrow = mayGrow;
        this.path = path;
        this.name = name;
        modified = Files.getLastModifiedTime(path);
        size = Files.size(path);
        if (!Files.isRegularFile(path)) {
            throw new JobProblem(Reason.BAD_FILE, name + " is not a plain file, and it has to be read twice");
        }
        try {
            charset = charset(given);
            Survey survey = check(charset);
            if (survey.shiftsToKanji && given == null) {
                throw new JobProblem(Reason.AMBIGUOUS_ENCODING, name + " looks like ISO-2022-JP");
            }
            checksum = survey.checksum;
            characters = survey.characters;
            checkedBytes = survey.bytes;
            file = new FileInputStream(path.toFile());
            text = decoded(file, charset);
        } catch (FileNotFoundException e) {
            throw e;
        } catch (IOException e) {
            throw new JobProblem(
                    Reason.BAD_FILE,
                    name + " cannot be read to its end; is it a damaged or unfinished gzip file? "
                            + requireNonNullElse(e.getMessage(), ""),
                    e);
        }
    }

    public long checksum() {
        return checksum;
    }

    public String name() {
        return name;
    }

    public Instant modified() {
        return modified.toInstant();
    }

    private BufferedReader decoded(InputStream file, Charset charset) throws IOException {
        InputStream checked = BoundedInputStream.builder()
                .setInputStream(unzipped(file))
                .setMaxCount(checkedBytes)
                .get();
        return new BufferedReader(new InputStreamReader(withoutMark(checked), charset.newDecoder()), 1 << 16);
    }

    /** Starts another pass over the text. */
    public void rewind() throws IOException {
        text.close();
        requireUnchanged();
        file = new FileInputStream(path.toFile());
        text = decoded(file, charset);
    }

    /** A file that is still being written, or was replaced, is not the one that was checked. */
    public void requireUnchanged() throws IOException {
        if (!Files.exists(path)) return;
        if (mayGrow
                ? Files.size(path) < size
                : (Files.size(path) != size || !Files.getLastModifiedTime(path).equals(modified))) {
            throw new JobProblem(
                    Reason.BAD_FILE, name + " changed while it was being read; is another program still writing it?");
        }
    }

    /** The next few thousand characters without leading white space, which stay unread. */
    public String start() throws IOException {
        char[] start = new char[START_CHARS];
        text.mark(start.length + 1);
        int length = IOUtils.read(text, start);
        text.reset();
        return new String(start, 0, length).stripLeading();
    }

    /** Marks the place, to come back to after at most one record. The reader sets that much memory aside, so a short file asks for less. */
    public void markRecord() throws IOException {
        // The length of a line is checked once for each buffer, so it may pass the limit by that much.
        text.mark((int) Math.min(MAX_RECORD_CHARS + 200_000, characters + 1));
    }

    public BufferedReader text() {
        return text;
    }

    /** Not the JDK's gzip reader, which takes a damaged second member for the end of the file. */
    private static InputStream unzipped(InputStream raw) throws IOException {
        InputStream in = new BufferedInputStream(raw, 1 << 16);
        in.mark(2);
        boolean gzip = in.read() == 0x1F && in.read() == 0x8B;
        in.reset();
        return gzip
                ? GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get()
                : in;
    }

    private static BOMInputStream withoutMark(InputStream in) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE,
                        GB18030_MARK)
                .get();
    }

    private Charset charset(@Nullable Charset given) throws IOException {
        String start;
        try (InputStream raw = new FileInputStream(path.toFile());
                BOMInputStream in = withoutMark(unzipped(raw))) {
            if (in.hasBOM() && !in.hasBOM(GB18030_MARK)) return Charset.forName(in.getBOMCharsetName());
            start = HexFormat.of().formatHex(in.readNBytes(4));
        }
        if (start.equals("504b0304") || start.equals("d0cf11e0")) {
            throw new JobProblem(Reason.BAD_FILE, name + " is a workbook or an archive; save it as CSV");
        }
        // Both formats start with ASCII, so these zeros show UTF-16 that has no mark.
        if (start.matches("..00..00")) return StandardCharsets.UTF_16LE;
        if (start.matches("00..00..")) return StandardCharsets.UTF_16BE;
        if (given == null || given.equals(UTF_8)) return UTF_8;
        boolean plainlyUtf8;
        try {
            plainlyUtf8 = check(UTF_8).beyondAscii;
        } catch (IllegalArgumentException notUtf8) {
            plainlyUtf8 = false;
        }
        if (plainlyUtf8) {
            throw new JobProblem(Reason.NEEDLESS_ENCODING, name + " is valid UTF-8, which " + given + " would garble");
        }
        return given;
    }

    private record Survey(long checksum, long bytes, long characters, boolean beyondAscii, boolean shiftsToKanji) {}

    private Survey check(Charset charset) throws IOException {
        CharsetDecoder decoder = charset.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
        CharBuffer chars = CharBuffer.allocate(1 << 17);
        CRC32 crc = new CRC32();
        long line = 1;
        long total = 0;
        long decodedBytes = 0;
        int length = 0;
        StringBuilder start = new StringBuilder();
        int allBits = 0;
        char previous = 0;
        boolean shiftsIn = false;
        boolean shiftsOut = false;
        try (InputStream raw = new FileInputStream(path.toFile());
                InputStream in = new CheckedInputStream(unzipped(raw), crc)) {
            for (int read = 0; read >= 0; bytes.compact(), chars.clear()) {
                read = in.read(bytes.array(), bytes.position(), bytes.remaining());
                bytes.position(bytes.position() + Math.max(read, 0)).flip();
                // A growing file may end within a character.
                CoderResult result = decoder.decode(bytes, chars, read < 0 && !mayGrow);
                decodedBytes += bytes.position();
                for (int i = 0; i < chars.position(); i++) {
                    char c = chars.array()[i];
                    if (start.length() < START_CHARS && (!start.isEmpty() || (c > ' ' && c != 0xFEFF))) start.append(c);
                    allBits |= c;
                    shiftsIn |= previous == 0x1B && c == '$';
                    shiftsOut |= shiftsIn && previous == 0x1B && c == '(';
                    previous = c;
                    if (c == '\n') line++;
                    length = c == '\n' || c == '\r' ? 0 : length + 1;
                }
                total += chars.position();
                // A JSON array may rightly be one long line.
                if (length > MAX_RECORD_CHARS && longLine == 0) {
                    if (!MAY_BE_A_LIST.matcher(start).lookingAt()) throw tooLong(line);
                    longLine = line;
                }
                if (result.isError()) {
                    throw new JobProblem(
                            Reason.WRONG_ENCODING, name + ", line " + line + ": the text is not " + charset);
                }
            }
        }
        return new Survey(crc.getValue(), decodedBytes, total, allBits > 0x7F, shiftsOut && allBits <= 0x7F);
    }

    /** For a reader that takes each line as a row. */
    public void requireShortLines() {
        if (longLine > 0) throw tooLong(longLine);
    }

    public JobProblem tooLong(long line) {
        return new JobProblem(
                Reason.BAD_FILE,
                name + ", line " + line + ": the row is over " + Display.count(MAX_RECORD_CHARS)
                        + " characters, more than a table can hold; is a quote unclosed?");
    }

    public double fractionRead() {
        try {
            return (double) file.getChannel().position() / Math.max(1, size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
