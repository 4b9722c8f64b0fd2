package dev.tablewalk.keys;

import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import java.util.OptionalInt;

/** Strings of one length, as they are. */
record FixedTextCodec(int length) implements KeyCodec<String> {
    FixedTextCodec {
        Arguments.inRange("The width", length, 1, ServiceLimits.MAX_KEY_LENGTH);
    }

    @Override
    public String encode(String value) {
        if (value.length() != length) {
            throw new IllegalArgumentException(
                    Text.quote(value) + " does not fit " + this + ", since it has " + value.length() + " characters");
        }
        return Keys.requireLegal(value);
    }

    @Override
    public String decode(String key) {
        if (key.length() != length) throw Keys.foreign(key, this, "it has " + key.length() + " characters");
        return key;
    }

    @Override
    public boolean isFixedWidth() {
        return true;
    }

    @Override
    public OptionalInt width() {
        return OptionalInt.of(length);
    }

    @Override
    public String toString() {
        return "Keys.verbatim(" + length + ")";
    }
}
