package dev.tablewalk.keys;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;
import java.util.function.Function;

/** Another codec, seen through two functions. */
class AdaptedCodec<S, T> implements KeyCodec<T> {
    private final KeyCodec<S> base;
    private final Function<? super S, ? extends T> up;
    private final Function<? super T, ? extends S> down;

    AdaptedCodec(KeyCodec<S> base, Function<? super S, ? extends T> up, Function<? super T, ? extends S> down) {
        this.base = base;
        this.up = requireNonNull(up);
        this.down = requireNonNull(down);
    }

    @Override
    public String encode(T value) {
        return base.encode(down.apply(value));
    }

    @Override
    public T decode(String key) {
        return up.apply(base.decode(key));
    }

    @Override
    public boolean isDescending() {
        return base.isDescending();
    }

    @Override
    public boolean isFixedWidth() {
        return base.isFixedWidth();
    }

    @Override
    public OptionalInt width() {
        return base.width();
    }

    @Override
    public KeyCodec<T> descending() {
        return new AdaptedCodec<>(base.descending(), up, down);
    }

    @Override
    public KeyRange between(T low, T high) {
        return base.between(down.apply(low), down.apply(high));
    }

    @Override
    public KeyRange from(T low) {
        return base.from(down.apply(low));
    }

    @Override
    public KeyRange until(T high) {
        return base.until(down.apply(high));
    }

    @Override
    public KeyRange prefix(T start) {
        return base.prefix(down.apply(start));
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
