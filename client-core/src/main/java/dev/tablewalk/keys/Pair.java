package dev.tablewalk.keys;

import java.util.Arrays;
import java.util.List;

/** The value of a key with two parts. */
public record Pair<A, B>(A first, B second) {
    /** A codec for keys of two parts; see {@link Keys#tuple(KeyCodec, KeyCodec)}. Immutable. */
    public static final class Codec<A, B> extends AdaptedCodec<List<?>, Pair<A, B>> {
        private final CompositeCodec parts;

        @SuppressWarnings("unchecked") // Each part was decoded by the codec of its type.
        Codec(CompositeCodec parts) {
            super(
                    parts,
                    list -> new Pair<>((A) list.get(0), (B) list.get(1)),
                    pair -> Arrays.asList(pair.first, pair.second));
            this.parts = parts;
        }

        /** The key of these two values. */
        public String encode(A first, B second) {
            return encode(new Pair<>(first, second));
        }

        /** Ranges on the first part. */
        public KeyRanges<A> first() {
            return parts.with(List.of());
        }

        /** Ranges on the second part, with the first fixed. */
        public KeyRanges<B> with(A first) {
            return parts.with(List.of(first));
        }

        @Override
        public Codec<A, B> descending() {
            return new Codec<>(parts.descending());
        }
    }
}
