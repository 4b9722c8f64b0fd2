package dev.tablewalk.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The frame around cursors and checkpoints: a version byte, the fields, and a CRC-32 of both. Numbers are big-endian;
 * a string is its length in UTF-8 bytes as an int, or -1 for none, and then those bytes.
 */
public final class Envelope {
    private Envelope() {}

    /** Collects fields. */
    public static final class Writer {
        private ByteBuffer out;

        public Writer(int version) {
            this(version, 0);
        }

        /** Starts with room for this many bytes and a few fields more. */
        public Writer(int version, int expectedBytes) {
            out = ByteBuffer.allocate(256 + expectedBytes).put((byte) version);
        }

        private ByteBuffer room(int bytes) {
            if (out.remaining() < bytes) {
                out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
            }
            return out;
        }

        public Writer putLong(long value) {
            room(8).putLong(value);
            return this;
        }

        /** The first {@code count} of them, without that count. */
        public Writer putLongs(long[] values, int count) {
            room(8 * count).asLongBuffer().put(values, 0, count);
            out.position(out.position() + 8 * count);
            return this;
        }

        public Writer putInt(int value) {
            room(4).putInt(value);
            return this;
        }

        public Writer putString(@Nullable String value) {
            return value == null ? putInt(-1) : putBytes(value.getBytes(UTF_8));
        }

        public Writer putBytes(byte[] bytes) {
            putInt(bytes.length).room(bytes.length).put(bytes);
            return this;
        }

        /** The version and the fields without a checksum, to go inside another envelope. */
        public byte[] toBytes() {
            return Arrays.copyOf(out.array(), out.position());
        }

        /** As unpadded URL-safe Base64. */
        public String finish() {
            putInt(crc(out.array(), out.position()));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(toBytes());
        }
    }

    /** Hands out fields. Whatever is wrong throws an IllegalArgumentException that completes "The cursor ...". */
    public static final class Reader {
        private final ByteBuffer in;
        private final int version;

        /** It takes every version from 1 to the newest. */
        public Reader(String text, int newestVersion) {
            this(checked(text), newestVersion);
        }

        /** Reads what {@link Writer#toBytes()} gave. */
        public Reader(ByteBuffer bytes, int newestVersion) {
            in = bytes;
            if (!in.hasRemaining()) throw damaged();
            version = in.get() & 0xFF;
            if (version < 1 || version > newestVersion) {
                throw new IllegalArgumentException(
                        "has format " + version + ", which this version of Tablewalk cannot read");
            }
        }

        private static ByteBuffer checked(String text) {
            byte[] bytes;
            try {
                bytes = Base64.getUrlDecoder().decode(text);
            } catch (IllegalArgumentException e) {
                throw damaged();
            }
            int end = bytes.length - 4;
            if (end < 1 || crc(bytes, end) != ByteBuffer.wrap(bytes).getInt(end)) throw damaged();
            return ByteBuffer.wrap(bytes, 0, end);
        }

        public int version() {
            return version;
        }

        public long getLong() {
            require(in.remaining() >= 8);
            return in.getLong();
        }

        public int getInt() {
            require(in.remaining() >= 4);
            return in.getInt();
        }

        public @Nullable String getString() {
            int length = getInt();
            return length == -1 ? null : new String(take(length), UTF_8);
        }

        public byte[] getBytes() {
            return take(getInt());
        }

        private byte[] take(int length) {
            require(length >= 0 && length <= in.remaining());
            byte[] bytes = new byte[length];
            in.get(bytes);
            return bytes;
        }

        public void finish() {
            require(!in.hasRemaining());
        }

        public void require(boolean sound) {
            if (!sound) throw damaged();
        }
    }

    public static IllegalArgumentException damaged() {
        return new IllegalArgumentException("is damaged or cut short");
    }

    private static int crc(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
