package dev.tablewalk.internal.split;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Treats the keys around one page as numbers, so that distances can be measured and points found between keys. Each
 * position is a digit whose alphabet is guessed from that page alone: one table may hold many shapes of key.
 */
final class KeySpace {
    private static final int SAMPLE = 64;
    /** Positions kept beyond the first at which the page's keys differ. */
    private static final int PRECISION = 6;

    private final List<Alphabet> alphabets = new ArrayList<>();

    /**
     * @param page keys in order, at least one
     * @param landmarks other keys that will be measured
     */
    KeySpace(List<String> page, List<String> landmarks) {
        int[] last = Alphabet.ordinals(page.get(page.size() - 1));
        List<int[]> sample = new ArrayList<>(List.<int[]>of(last));
        for (int i = 0; i < page.size(); i += 1 + page.size() / SAMPLE) sample.add(Alphabet.ordinals(page.get(i)));
        int varying = sharedLength(sample.get(1), last);
        Set<Integer> nearby = new HashSet<>();
        for (int i = varying; i < varying + 3; i++) nearby.addAll(seenAt(i, sample));
        nearby.removeIf(c -> c == Alphabet.END || (c < 0x80 && !Character.isLetterOrDigit(c)));
        // Punctuation is mostly a separator, but where it takes turns with many characters it is one more digit.
        for (int i = varying + 1; i < Math.min(last.length, varying + 16); i++) {
            Set<Integer> seen = seenAt(i, sample);
            if (seen.size() > 32) seen.stream().filter(c -> c != Alphabet.END).forEach(nearby::add);
        }
        Alphabet usual = new Alphabet(nearby);
        List<int[]> others = landmarks.stream().map(Alphabet::ordinals).toList();
        int length = Math.max(
                1, Math.min(sample.stream().mapToInt(key -> key.length).max().orElseThrow(), varying + PRECISION));
        for (int i = 0; i < length; i++) {
            Set<Integer> seen = seenAt(i, sample);
            if (seen.size() == 1 && partsTwoNumbers(last, i)) {
                alphabets.add(Alphabet.only(last[i]));
                continue;
            }
            // A position that stood still during this page probably counts as those after it do.
            int position = i;
            boolean likeTheRest = usual.contains(at(last, i))
                    || others.stream()
                            .anyMatch(other ->
                                    sharedLength(other, last) == position && usual.contains(at(other, position)));
            if (i <= varying && likeTheRest) seen.addAll(nearby);
            if (i <= varying && inHexNumber(last, i)) {
                seen.addAll(List.of((int) '0', Character.isUpperCase(hexLetter(last)) ? (int) 'A' : (int) 'a'));
            }
            for (int[] other : others) {
                if (sharedLength(other, last) == i) seen.add(at(other, i));
            }
            alphabets.add(new Alphabet(seen));
        }
    }

    private static Set<Integer> seenAt(int position, List<int[]> keys) {
        Set<Integer> seen = new HashSet<>();
        for (int[] key : keys) seen.add(at(key, position));
        return seen;
    }

    private static int at(int[] key, int position) {
        return position < key.length ? key[position] : Alphabet.END;
    }

    private static int sharedLength(int[] one, int[] other) {
        int mismatch = Arrays.mismatch(one, other);
        return mismatch < 0 ? one.length : mismatch;
    }

    /** Whether the position holds a letter that stands between two numbers, as the T in a time does. */
    private static boolean partsTwoNumbers(int[] key, int position) {
        return position >= 2
                && position + 2 < key.length
                && Character.isLetter(key[position])
                && !HexFormat.isHexDigit(key[position])
                && IntStream.of(-2, -1, 1, 2)
                        .allMatch(offset -> key[position + offset] >= '0' && key[position + offset] <= '9');
    }

    /** Whether the position lies in a long run of hex digits that has both letters and digits, as in a GUID or a hash. */
    private static boolean inHexNumber(int[] key, int position) {
        int start = position;
        int end = position;
        while (end < key.length && HexFormat.isHexDigit(key[end])) end++;
        while (end > position && start > 0 && HexFormat.isHexDigit(key[start - 1])) start--;
        long letters = Arrays.stream(key, start, end).filter(c -> c > '9').count();
        return end - start >= 8 && letters > 1 && letters < end - start;
    }

    private static int hexLetter(int[] key) {
        return Arrays.stream(key)
                .filter(c -> c > '9' && HexFormat.isHexDigit(c))
                .reduce('a', (first, second) -> second);
    }

    /** Where a key lies. One with a character outside the alphabet lies where the next one inside it starts. */
    BigInteger position(String key) {
        int[] ordinals = Alphabet.ordinals(key);
        BigInteger position = BigInteger.ZERO;
        boolean inside = true;
        for (int i = 0; i < alphabets.size(); i++) {
            Alphabet alphabet = alphabets.get(i);
            position = position.multiply(BigInteger.valueOf(alphabet.size()));
            if (inside) position = position.add(BigInteger.valueOf(alphabet.rank(at(ordinals, i))));
            inside &= alphabet.contains(at(ordinals, i));
        }
        return position;
    }

    /** The position past all keys. */
    BigInteger end() {
        return alphabets.stream()
                .map(alphabet -> BigInteger.valueOf(alphabet.size()))
                .reduce(BigInteger.ONE, BigInteger::multiply);
    }

    /** The key at a position below {@link #end()}. */
    String key(BigInteger position) {
        int[] ordinals = new int[alphabets.size()];
        BigInteger rest = position;
        for (int i = ordinals.length - 1; i >= 0; i--) {
            BigInteger[] division =
                    rest.divideAndRemainder(BigInteger.valueOf(alphabets.get(i).size()));
            ordinals[i] = alphabets.get(i).member(division[1].intValue());
            rest = division[0];
        }
        StringBuilder key = new StringBuilder();
        for (int i = 0; i < ordinals.length && ordinals[i] != Alphabet.END; i++) {
            key.appendCodePoint(Alphabet.codePoint(ordinals[i]));
        }
        return key.toString();
    }
}
