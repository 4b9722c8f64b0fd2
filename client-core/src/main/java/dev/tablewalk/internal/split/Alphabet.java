package dev.tablewalk.internal.split;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The characters that one position of a key is likely to hold, ranked in key order. A character that was seen stands
 * for its whole family: one digit suggests all ten. Characters are handled as ordinals, which are code points renumbered
 * into UTF-16 order, so that no cut ever falls inside a surrogate pair.
 */
final class Alphabet {
    /** Below every character: the key ends here. */
    static final int END = -1;

    private static final int SUPPLEMENTARY = 0xD800;
    private static final int LATE_BMP = SUPPLEMENTARY + 0x100000;
    /** Where the major scripts start. */
    private static final int[] SCRIPTS = {
        0xA0,
        0x250,
        0x370,
        0x400,
        0x460,
        0x590,
        0x600,
        0x700,
        0x900,
        0x980,
        0xE00,
        0xE80,
        0x3040,
        0x3100,
        0x4E00,
        0xA000,
        0xAC00,
        SUPPLEMENTARY,
        SUPPLEMENTARY + 0xF300,
        SUPPLEMENTARY + 0xFB00,
        LATE_BMP,
        LATE_BMP + 0x2000
    };

    /** From first to last ordinal, both included. */
    private final NavigableMap<Integer, Integer> runs = new TreeMap<>();

    private final int size;

    Alphabet(Set<Integer> seen) {
        boolean digits = seen.stream().anyMatch(c -> c >= '0' && c <= '9');
        for (int c : seen) {
            if (c >= '0' && c <= '9') {
                add('0', '9');
            } else if (c >= 'a' && c <= 'z') {
                add('a', digits && c <= 'f' ? 'f' : 'z');
            } else if (c >= 'A' && c <= 'Z') {
                add('A', digits && c <= 'F' ? 'F' : 'Z');
            } else if (c < SCRIPTS[0]) {
                add(c, c);
            } else {
                addScript(c);
            }
        }
        size = runs.entrySet().stream()
                .mapToInt(run -> run.getValue() - run.getKey() + 1)
                .sum();
    }

    private Alphabet(int ordinal) {
        add(ordinal, ordinal);
        size = 1;
    }

    /** This character, without its family. */
    static Alphabet only(int ordinal) {
        return new Alphabet(ordinal);
    }

    private void addScript(int ordinal) {
        int found = Arrays.binarySearch(SCRIPTS, ordinal);
        int index = found >= 0 ? found : -found - 2;
        add(SCRIPTS[index], SCRIPTS[index + 1] - 1);
    }

    private void add(int first, int last) {
        runs.merge(first, last, Math::max);
    }

    static int[] ordinals(String key) {
        return key.codePoints()
                .map(c ->
                        c < 0xD800 ? c : c > 0xFFFF ? SUPPLEMENTARY + c - 0x10000 : LATE_BMP + Math.max(0, c - 0xE000))
                .toArray();
    }

    static int codePoint(int ordinal) {
        return ordinal < SUPPLEMENTARY
                ? ordinal
                : ordinal < LATE_BMP ? ordinal - SUPPLEMENTARY + 0x10000 : ordinal - LATE_BMP + 0xE000;
    }

    int size() {
        return size;
    }

    boolean contains(int ordinal) {
        Map.Entry<Integer, Integer> run = runs.floorEntry(ordinal);
        return run != null && ordinal <= run.getValue();
    }

    /** How many members sort before this character. */
    int rank(int ordinal) {
        int rank = 0;
        for (Map.Entry<Integer, Integer> run : runs.headMap(ordinal, false).entrySet()) {
            rank += Math.min(ordinal, run.getValue() + 1) - run.getKey();
        }
        return rank;
    }

    int member(int rank) {
        int left = rank;
        for (Map.Entry<Integer, Integer> run : runs.entrySet()) {
            if (left <= run.getValue() - run.getKey()) return run.getKey() + left;
            left -= run.getValue() - run.getKey() + 1;
        }
        throw new IndexOutOfBoundsException(rank);
    }
}
