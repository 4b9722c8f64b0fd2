/**
 * Where to cut a range of keys, without I/O. The service offers no split points and cannot count, so both algorithms
 * here guess from the keys that they have seen. {@code KeySpace} turns keys into numbers for that.
 *
 * <p>{@code RangeSplitter} cuts while a scan reads. {@code PiecePlanner} cuts in advance, from a bounded number of
 * probes. Each has a design note. In both, the parts tile the range whatever the guess, so a bad one costs only time.
 */
package dev.tablewalk.internal.split;
