/**
 * The report of {@code inspect}. {@code TableSurvey} shows each page of a scan to three surveys, of partitions, keys and
 * values. Each keeps a bounded summary, and turns it into {@code Finding}s at the end.
 */
@NullMarked
package dev.tablewalk.cli.inspect;

import org.jspecify.annotations.NullMarked;
