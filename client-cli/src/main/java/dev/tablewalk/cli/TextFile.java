package dev.tablewalk.cli;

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
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A user's file as text, gzipped or not. It is decoded once from end to end before any of it is used, so that a wrong
 * encoding, a cut archive or an oversized line stops an import before its first write.
 */
final class TextFile implements Closeable {
    /** A row of 1 MiB, with every character escaped, still fits. */
    static final int MAX_RECORD_CHARS = 4_000_000;

    final Path path;
    final BufferedReader text;
    /** Of the bytes, so that a checkpoint can tell whether the file is still the same. */
    final long checksum;

    private final FileInputStream file;
    private final long size;

    TextFile(Path path, @Nullable Charset given) throws IOException {
        this.path = path;
        size = Files.size(path);
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException(path + " is not a plain file, and it has to be read twice");
        }
        try {
            Charset charset = charset(given);
            Survey survey = check(charset);
            if (survey.shiftsToKanji && given == null) {
                throw new IllegalArgumentException(
                        path + " looks like ISO-2022-JP; give --encoding with that, or with UTF-8");
            }
            checksum = survey.checksum;
            file = new FileInputStream(path.toFile());
            text = new BufferedReader(new InputStreamReader(unzipped(file), charset.newDecoder()), 1 << 16);
        } catch (FileNotFoundException e) {
            throw e;
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    path + " cannot be read to its end; is it a damaged or unfinished gzip file? "
                            + requireNonNullElse(e.getMessage(), ""),
                    e);
        }
        text.mark(1);
        if (text.read() != 0xFEFF) text.reset();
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

    private Charset charset(@Nullable Charset given) throws IOException {
        String start;
        try (InputStream raw = new FileInputStream(path.toFile());
                InputStream in = unzipped(raw)) {
            start = HexFormat.of().formatHex(in.readNBytes(4));
        }
        if (start.equals("504b0304") || start.equals("d0cf11e0")) {
            throw new IllegalArgumentException(path + " is a workbook or an archive; save it as CSV");
        }
        if (start.startsWith("efbbbf")) return UTF_8;
        if (start.equals("fffe0000") || start.equals("0000feff")) return Charset.forName("UTF-32");
        if (start.matches("fffe.*|..00..00")) return StandardCharsets.UTF_16LE;
        if (start.matches("feff.*|00..00..")) return StandardCharsets.UTF_16BE;
        if (given == null || given.equals(UTF_8)) return UTF_8;
        boolean plainlyUtf8;
        try {
            plainlyUtf8 = check(UTF_8).beyondAscii;
        } catch (IllegalArgumentException notUtf8) {
            plainlyUtf8 = false;
        }
        if (plainlyUtf8) {
            throw new IllegalArgumentException(
                    path + " is valid UTF-8, which " + given + " would garble; leave out --encoding");
        }
        return given;
    }

    private record Survey(long checksum, boolean beyondAscii, boolean shiftsToKanji) {}

    private Survey check(Charset charset) throws IOException {
        CharsetDecoder decoder = charset.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
        CharBuffer chars = CharBuffer.allocate(1 << 17);
        CRC32 crc = new CRC32();
        long line = 1;
        int length = 0;
        char first = 0;
        int allBits = 0;
        char previous = 0;
        boolean escapes = false;
        try (InputStream raw = new FileInputStream(path.toFile());
                InputStream in = new CheckedInputStream(unzipped(raw), crc)) {
            for (int read = 0; read >= 0; bytes.compact(), chars.clear()) {
                read = in.read(bytes.array(), bytes.position(), bytes.remaining());
                bytes.position(bytes.position() + Math.max(read, 0)).flip();
                CoderResult result = decoder.decode(bytes, chars, read < 0);
                for (int i = 0; i < chars.position(); i++) {
                    char c = chars.array()[i];
                    if (first == 0 && c > ' ' && c != 0xFEFF) first = c;
                    allBits |= c;
                    escapes |= previous == 0x1B && c == '$';
                    previous = c;
                    if (c == '\n') line++;
                    length = c == '\n' || c == '\r' ? 0 : length + 1;
                }
                // A JSON array may rightly be one long line.
                if (length > MAX_RECORD_CHARS && first != '[') throw tooLong(line);
                if (result.isError()) {
                    throw new IllegalArgumentException(path + ", line " + line + ": the text is not " + charset
                            + "; name its encoding with --encoding, like Shift_JIS or windows-1252");
                }
            }
        }
        return new Survey(crc.getValue(), allBits > 0x7F, escapes && allBits <= 0x7F);
    }

    IllegalArgumentException tooLong(long line) {
        return new IllegalArgumentException(path + ", line " + line + ": the row is over "
                + Cells.count(MAX_RECORD_CHARS) + " characters, more than a table can hold; is a quote unclosed?");
    }

    double fractionRead() throws IOException {
        return (double) file.getChannel().position() / Math.max(1, size);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
