package dev.tablewalk.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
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
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();

        public Writer(int version) {
            out.write(version);
        }

        public Writer putLong(long value) {
            return putInt((int) (value >>> 32)).putInt((int) value);
        }

        public Writer putInt(int value) {
            out.writeBytes(ByteBuffer.allocate(4).putInt(value).array());
            return this;
        }

        public Writer putString(@Nullable String value) {
            if (value == null) return putInt(-1);
            byte[] bytes = value.getBytes(UTF_8);
            putInt(bytes.length).out.writeBytes(bytes);
            return this;
        }

        /** As unpadded URL-safe Base64. */
        public String finish() {
            putInt(crc(out.toByteArray(), out.size()));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toByteArray());
        }
    }

    /** Hands out fields. Whatever is wrong throws an IllegalArgumentException that completes "The cursor ...". */
    public static final class Reader {
        private final ByteBuffer in;

        public Reader(String text, int version) {
            byte[] bytes;
            try {
                bytes = Base64.getUrlDecoder().decode(text);
            } catch (IllegalArgumentException e) {
                throw damaged();
            }
            int end = bytes.length - 4;
            if (end < 1 || crc(bytes, end) != ByteBuffer.wrap(bytes).getInt(end)) throw damaged();
            if (bytes[0] != version) {
                throw new IllegalArgumentException(
                        "has format " + (bytes[0] & 0xFF) + ", which this version of Tablewalk cannot read");
            }
            in = ByteBuffer.wrap(bytes, 1, end - 1);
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
            if (length == -1) return null;
            require(length >= 0 && length <= in.remaining());
            byte[] bytes = new byte[length];
            in.get(bytes);
            return new String(bytes, UTF_8);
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
