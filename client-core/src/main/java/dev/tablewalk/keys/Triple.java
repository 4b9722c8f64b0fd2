package dev.tablewalk.keys;

import java.util.Arrays;
import java.util.List;

/** The value of a key with three parts. */
public record Triple<A, B, C>(A first, B second, C third) {
    /** A codec for keys of three parts; see {@link Keys#tuple(KeyCodec, KeyCodec, KeyCodec)}. Immutable. */
    public static final class Codec<A, B, C> extends AdaptedCodec<List<?>, Triple<A, B, C>> {
        private final CompositeCodec parts;

        @SuppressWarnings("unchecked") // Each part was decoded by the codec of its type.
        Codec(CompositeCodec parts) {
            super(
                    parts,
                    list -> new Triple<>((A) list.get(0), (B) list.get(1), (C) list.get(2)),
                    triple -> Arrays.asList(triple.first, triple.second, triple.third));
            this.parts = parts;
        }

        /** The key of these three values. */
        public String encode(A first, B second, C third) {
            return encode(new Triple<>(first, second, third));
        }

        /** Ranges on the first part. */
        public KeyRanges<A> first() {
            return parts.with(List.of());
        }

        /** Ranges on the second part, with the first fixed. */
        public KeyRanges<B> with(A first) {
            return parts.with(List.of(first));
        }

        /** Ranges on the third part, with the other two fixed. */
        public KeyRanges<C> with(A first, B second) {
            return parts.with(List.of(first, second));
        }

        @Override
        public Codec<A, B, C> descending() {
            return new Codec<>(parts.descending());
        }
    }
}
