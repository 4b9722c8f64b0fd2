package dev.tablewalk.keys;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * A key of any number of parts, whose values are checked only at run time. For two or three parts,
 * {@link Pair.Codec} and {@link Triple.Codec} give the same keys with static types. Immutable.
 */
public final class CompositeCodec implements KeyCodec<List<?>> {
    static final String TUPLE_SEPARATOR = "!";

    private final List<KeyCodec<?>> parts;
    private final String separator;
    /** A tuple's separator sorts below all that a part may hold; a joined key's need not. */
    private final boolean tuple;

    CompositeCodec(List<? extends KeyCodec<?>> parts, String separator, boolean tuple) {
        if (parts.isEmpty()) throw new IllegalArgumentException("A composite key needs at least one part");
        this.parts = List.copyOf(parts);
        this.separator = separator;
        this.tuple = tuple;
        for (int i = 0; i < parts.size() - 1; i++) {
            if (separator.isEmpty() && widthOf(i).isEmpty()) {
                throw new IllegalArgumentException("Without a separator, part " + (i + 1)
                        + " of the key needs a fixed width, and " + parts.get(i) + " has none");
            }
        }
    }

    /** Where a part's width is known, it is found by that, and so may hold a joined key's separator. */
    private OptionalInt widthOf(int index) {
        return tuple ? OptionalInt.empty() : parts.get(index).width();
    }

    /**
     * Ranges on the part that follows the given leading values, with those fixed.
     *
     * @throws IllegalArgumentException if no part follows them
     */
    public <T> KeyRanges<T> with(List<?> leading) {
        int index = leading.size();
        if (index >= parts.size()) {
            throw new IllegalArgumentException(
                    this + " has " + parts.size() + " parts, so none follows " + index + " fixed ones");
        }
        return new PartRanges<>(index == 0 ? "" : join(leading) + separator, index);
    }

    @Override
    public String encode(List<?> values) {
        if (values.size() != parts.size()) {
            throw new IllegalArgumentException(this + " has " + parts.size() + " parts, but got " + Text.quote(values));
        }
        return Keys.requireLegal(join(values));
    }

    private String join(List<?> values) {
        StringJoiner key = new StringJoiner(separator);
        for (int i = 0; i < values.size(); i++) key.add(encodePart(i, values.get(i)));
        return key.toString();
    }

    private String encodePart(int index, Object value) {
        String text = part(index).encode(requireNonNull(value, "A key part cannot be null"));
        if (clashes(index, text)) {
            throw new IllegalArgumentException(
                    "Part " + (index + 1) + " of the key, " + Text.quote(text) + ", clashes with the separator "
                            + Text.quote(separator)
                            + (tuple
                                    ? " by holding it or a space; use Keys.text() for this part"
                                    : "; keys that need it inside a part can use Keys.tuple with Keys.text()"));
        }
        return text;
    }

    private boolean clashes(int index, String text) {
        if (separator.isEmpty() || widthOf(index).isPresent()) return false;
        if (isLast(index)) return !tuple && text.contains(separator);
        return (text + separator).indexOf(separator) < text.length() || (tuple && text.indexOf(' ') >= 0);
    }

    @Override
    public List<?> decode(String key) {
        Object[] values = new Object[parts.size()];
        int start = 0;
        for (int i = 0; i < values.length; i++) {
            int end = isLast(i)
                    ? key.length()
                    : widthOf(i).isPresent() ? start + widthOf(i).getAsInt() : key.indexOf(separator, start);
            if (!isLast(i) && !key.startsWith(separator, end)) {
                throw Keys.foreign(
                        key, this, "it has fewer than " + values.length + " parts, or one of the wrong width");
            }
            String text = key.substring(start, end);
            if (clashes(i, text)) throw Keys.foreign(key, this, "part " + (i + 1) + " clashes with the separator");
            try {
                values[i] = part(i).decode(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "Part " + (i + 1) + " of the key " + Text.quote(key) + " is foreign. " + e.getMessage(), e);
            }
            start = end + separator.length();
        }
        return List.of(values);
    }

    @Override
    public boolean isDescending() {
        return parts.stream().allMatch(KeyCodec::isDescending);
    }

    @Override
    public boolean isFixedWidth() {
        return parts.stream().allMatch(KeyCodec::isFixedWidth);
    }

    @Override
    public OptionalInt width() {
        if (parts.stream().anyMatch(part -> part.width().isEmpty())) return OptionalInt.empty();
        return OptionalInt.of(parts.stream()
                        .mapToInt(part -> part.width().getAsInt() + separator.length())
                        .sum()
                - separator.length());
    }

    @Override
    public CompositeCodec descending() {
        return new CompositeCodec(
                parts.stream().<KeyCodec<?>>map(KeyCodec::descending).toList(), separator, tuple);
    }

    @Override
    public KeyRange between(List<?> low, List<?> high) {
        requireOneOrder();
        return KeyCodec.super.between(low, high);
    }

    @Override
    public KeyRange from(List<?> low) {
        requireOneOrder();
        return KeyCodec.super.from(low);
    }

    @Override
    public KeyRange until(List<?> high) {
        requireOneOrder();
        return KeyCodec.super.until(high);
    }

    /** The keys whose leading parts equal the given ones, but for the last given, which is a prefix. */
    @Override
    public KeyRange prefix(List<?> start) {
        if (start.isEmpty()) return KeyRange.all();
        return with(start.subList(0, start.size() - 1)).prefix(start.get(start.size() - 1));
    }

    private void requireOneOrder() {
        for (int i = 0; i < parts.size(); i++) requireOrdered(i);
        if (!isDescending() && parts.stream().anyMatch(KeyCodec::isDescending)) {
            throw new UnsupportedOperationException(
                    "The parts of " + this + " run in different directions, so a range of whole"
                            + " values is not a range of keys; make a range on one part with first() or with(...)");
        }
    }

    private void requireOrdered(int index) {
        if (!tuple && !isLast(index) && !part(index).isFixedWidth()) {
            throw new UnsupportedOperationException("Keys of " + this + " do not sort by part " + (index + 1)
                    + ", whose width varies; fix that part with equalTo or with(...), or use Keys.tuple");
        }
    }

    private boolean isLast(int index) {
        return index == parts.size() - 1;
    }

    @SuppressWarnings("unchecked") // A value of the wrong class fails in the part's own codec.
    private KeyCodec<Object> part(int index) {
        return (KeyCodec<Object>) parts.get(index);
    }

    @Override
    public String toString() {
        String start = tuple
                ? "Keys.tuple("
                : separator.isEmpty() ? "Keys.concatenated().of(" : "Keys.joined(" + Text.quote(separator) + ").of(";
        return parts.stream().map(Object::toString).collect(Collectors.joining(", ", start, ")"));
    }

    /** Lifts one part's own ranges to whole keys. */
    private final class PartRanges<T> implements KeyRanges<T> {
        private final String lead;
        private final int index;

        PartRanges(String lead, int index) {
            this.lead = lead;
            this.index = index;
        }

        @Override
        public KeyRange equalTo(T value) {
            String text = lead + encodePart(index, value);
            return isLast(index) ? KeyRange.equalTo(text) : KeyRange.prefix(text + separator);
        }

        @Override
        public KeyRange between(T low, T high) {
            return lift(checked(low, high).between(low, high));
        }

        @Override
        public KeyRange from(T low) {
            return lift(checked(low, low).from(low));
        }

        @Override
        public KeyRange until(T high) {
            return lift(checked(high, high).until(high));
        }

        @Override
        public KeyRange prefix(T start) {
            if (isLast(index)) return lift(checked(start, start).prefix(start));
            String text = encodePart(index, start);
            for (int length = 1; length < separator.length(); length++) {
                if (text.endsWith(separator.substring(0, length))) {
                    throw new IllegalArgumentException("The prefix " + Text.quote(text)
                            + " ends like the start of the separator," + " so it would match shorter values too");
                }
            }
            return KeyRange.prefix(lead + text);
        }

        private KeyCodec<Object> checked(T one, T other) {
            requireOrdered(index);
            encodePart(index, one);
            encodePart(index, other);
            return part(index);
        }

        private KeyRange lift(KeyRange own) {
            KeyRange range = lead.isEmpty() ? KeyRange.all() : KeyRange.prefix(lead);
            if (own.lower().isPresent()) {
                String text = lead + own.lower().get();
                range = range.intersect(
                        own.includesLower()
                                ? KeyRange.from(text)
                                : isLast(index) ? KeyRange.after(text) : KeyRange.from(past(text)));
            }
            if (own.upper().isPresent()) {
                String text = lead + own.upper().get();
                range = range.intersect(
                        !own.includesUpper()
                                ? KeyRange.until(text)
                                : isLast(index) ? KeyRange.through(text) : KeyRange.until(past(text)));
            }
            return range;
        }

        private String past(String text) {
            return KeyRange.prefix(text + separator).upper().orElseThrow();
        }
    }
}
