/**
 * Reading in parallel. {@code RangeScheduler} decides, without threads or I/O, which {@code ScanRange} is read next and
 * when a range may give away part of its keys. {@code ScanRun} carries that out: it fetches pages on a pool, hands them to
 * the consumer, and saves the scheduler's {@code ScanState} as the checkpoint.
 * {@code ParallelSource} does the same for an ordered loop, whose pages wait in the scheduler until the reader takes them.
 *
 * <p>{@code PieceProber} serves {@code Query.split}. It makes the requests that the piece planner asks for.
 */
package dev.tablewalk.internal.scan;
