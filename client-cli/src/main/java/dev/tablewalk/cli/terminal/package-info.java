/**
 * The command's surroundings. All output goes through {@code Terminal}: data to standard output, and notes and the progress
 * bar to standard error, with secrets masked and control characters escaped. Tests give it streams of their own.
 */
@NullMarked
package dev.tablewalk.cli.terminal;

import org.jspecify.annotations.NullMarked;
