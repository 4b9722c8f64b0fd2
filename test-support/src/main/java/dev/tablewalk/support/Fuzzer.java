package dev.tablewalk.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Feeds a parser damaged copies of good inputs, in a JVM with 96 MiB, and at most five seconds for each. Seeded;
 * -Dfuzz.rounds and -Dfuzz.seed make a longer or another run.
 */
public final class Fuzzer {
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final List<String> PIECES = List.of(
            "\"",
            "'",
            "\\",
            "{",
            "}",
            "[",
            "]",
            "(",
            ")",
            ",",
            ";",
            ":",
            "=",
            "\r",
            "\n",
            "\r\n",
            "\0",
            " ",
            "-",
            "--",
            "%",
            "&",
            "<",
            "@odata.type",
            "@type",
            "null",
            "not ",
            "1e999",
            "9",
            "-1",
            "0.",
            "\\ud800",
            "\ufeff",
            "😀",
            "営",
            "Edm.DateTime",
            "Edm.Binary",
            "\177\377\377\377");

    /** A parser. It returns normally or throws. */
    public interface Target {
        void parse(byte[] input) throws Exception;
    }

    private static volatile byte[] current = new byte[0];
    private static volatile long startedAt;

    private Fuzzer() {}

    /** Runs a class whose main method calls {@link #fuzz}, and fails with its findings. */
    public static void launch(Class<?> main) throws IOException, InterruptedException {
        Jvm.Result result = Jvm.run(Jvm.command(
                List.of(
                        "-Xmx96m",
                        "-Dfuzz.rounds=" + Integer.getInteger("fuzz.rounds", 5000),
                        "-Dfuzz.seed=" + Long.getLong("fuzz.seed", 1)),
                main));
        System.out.print(result.out());
        if (result.exit() != 0 || !result.err().isEmpty() || result.out().isEmpty()) {
            throw new AssertionError(result.err());
        }
    }

    /** {@code documented} tells which exceptions the parser may throw. */
    public static void fuzz(String name, List<String> seeds, Predicate<Throwable> documented, Target target)
            throws Exception {
        for (String seed : seeds) target.parse(seed.getBytes(UTF_8));
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        Set<String> findings = new HashSet<>();
        startedAt = System.nanoTime();
        Timer watch = new Timer(true);
        watch.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        if (System.nanoTime() - startedAt < MAX_NANOS) return;
                        System.err.println(name + " hangs on " + describe(current));
                        Runtime.getRuntime().halt(1);
                    }
                },
                500,
                500);
        int rounds = Integer.getInteger("fuzz.rounds", 5000);
        int refused = 0;
        for (int i = 0; i < rounds; i++) {
            byte[] input = seeds.get(random.nextInt(seeds.size())).getBytes(UTF_8);
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) input = mutate(input, random);
            current = input;
            startedAt = System.nanoTime();
            try {
                target.parse(input);
            } catch (Throwable e) {
                refused++;
                String place = e.getClass() + " "
                        + Arrays.stream(e.getStackTrace()).limit(6).toList();
                if (!documented.test(e) && findings.add(place)) {
                    System.err.println(name + " threw " + place + " on " + describe(input));
                }
            }
        }
        watch.cancel();
        System.out.println("Fuzzed " + name + ": " + rounds + " inputs, " + refused + " refused");
    }

    private static byte[] mutate(byte[] input, Random random) {
        int from = random.nextInt(input.length + 1);
        int to = Math.min(input.length, from + random.nextInt(random.nextBoolean() ? 3 : 30));
        String piece = PIECES.get(random.nextInt(PIECES.size()));
        byte[] middle = switch (random.nextInt(7)) {
            case 0 -> new byte[0];
            case 1 -> new byte[] {(byte) random.nextInt(256)};
            case 2 ->
                new String(input, from, to - from, ISO_8859_1)
                        .repeat(random.nextInt(20) == 0 ? 10_000 : 2)
                        .getBytes(ISO_8859_1);
            case 3 -> piece.repeat(random.nextInt(20) == 0 ? 30_000 : 3).getBytes(UTF_8);
            default -> piece.getBytes(piece.startsWith("\177") ? ISO_8859_1 : UTF_8);
        };
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(input, 0, from);
        out.writeBytes(middle);
        if (random.nextInt(15) > 0) out.write(input, to, input.length - to);
        return out.toByteArray();
    }

    private static String describe(byte[] input) {
        return input.length + " bytes: "
                + new String(input, 0, Math.min(input.length, 400), UTF_8).replaceAll("\\p{Cntrl}", "¿");
    }
}
