/**
 * Where to cut a range of keys, without I/O. The service offers no split points and cannot count, so the algorithms here guess from the keys that they have seen. All of them measure with a {@code KeyRuler}, which turns keys into numbers.
 *
 * <p>A {@code RangeSplitter} cuts while its range is read: far ahead for a scan, and near the reader for an ordered loop.
 * {@code SearchDivider} cuts a range whose pages have no keys. {@code PiecePlanner} cuts in advance, from a bounded number
 * of probes. Each has a design note. In all, the parts tile the range whatever the guess, so a bad one costs only time.
 */
package dev.tablewalk.internal.split;
