/**
 * One class for each command. A command declares its flags, calls a library and prints the result. {@code CommandListener}
 * connects a running job to the terminal, and {@code Advice} names the flag that helps with each reason that a library gives.
 */
@NullMarked
package dev.tablewalk.cli.command;

import org.jspecify.annotations.NullMarked;
