package dev.tablewalk.sql.internal.plan;

import dev.tablewalk.keys.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a key may have, as sorted spans that do not touch. Immutable. */
public record KeySet(List<Span> spans) {
    public static final KeySet ALL = new KeySet(List.of(new Span("", null)));
    static final KeySet NONE = new KeySet(List.of());

    /** Put after a key, it gives the next possible one. */
    static final String NEXT = "\0";

    /** From one key up to before another; null is no limit. */
    public record Span(String from, @Nullable String until) {
        KeyRange range() {
            KeyRange lower = from.isEmpty()
                    ? KeyRange.all()
                    : from.endsWith(NEXT) ? KeyRange.after(bare(from)) : KeyRange.from(from);
            if (until == null) return lower;
            if (until.equals(from + NEXT)) return KeyRange.equalTo(from);
            return lower.intersect(until.endsWith(NEXT) ? KeyRange.through(bare(until)) : KeyRange.until(until));
        }

        private static String bare(String bound) {
            return bound.substring(0, bound.length() - 1);
        }
    }

    static KeySet of(String from, @Nullable String until) {
        return until != null && from.compareTo(until) >= 0 ? NONE : new KeySet(List.of(new Span(from, until)));
    }

    static KeySet union(List<KeySet> sets) {
        Deque<Span> merged = new ArrayDeque<>();
        sets.stream()
                .flatMap(set -> set.spans.stream())
                .sorted(Comparator.comparing(Span::from))
                .forEach(span -> {
                    Span last = merged.peekLast();
                    if (last == null || isBefore(last.until, span.from)) {
                        merged.add(span);
                    } else if (isBefore(last.until, span.until)) {
                        merged.add(new Span(merged.removeLast().from, span.until));
                    }
                });
        return new KeySet(List.copyOf(merged));
    }

    KeySet intersect(KeySet other) {
        List<Span> both = new ArrayList<>();
        int i = 0;
        int j = 0;
        while (i < spans.size() && j < other.spans.size()) {
            Span one = spans.get(i);
            Span two = other.spans.get(j);
            boolean oneEndsFirst = isBefore(one.until, two.until);
            both.addAll(
                    of(isBefore(one.from, two.from) ? two.from : one.from, oneEndsFirst ? one.until : two.until).spans);
            if (oneEndsFirst) {
                i++;
            } else {
                j++;
            }
        }
        return new KeySet(List.copyOf(both));
    }

    private static boolean isBefore(@Nullable String one, @Nullable String other) {
        return one != null && (other == null || one.compareTo(other) < 0);
    }

    List<KeyRange> ranges() {
        return spans.stream().map(Span::range).toList();
    }

    /** One range that holds them all. */
    KeyRange hull() {
        if (spans.size() == 1) return spans.get(0).range();
        // The service may order keys beyond ASCII in its own way, so those cannot bound others.
        boolean ascii = spans.stream().allMatch(span -> span.from.chars().allMatch(c -> c < 0x80));
        return ascii ? new Span(spans.get(0).from, spans.get(spans.size() - 1).until).range() : KeyRange.all();
    }
}
