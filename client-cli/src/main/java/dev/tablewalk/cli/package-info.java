/** The tablewalk command. Its flags, exit codes and files are its interface; its classes are not. */
@NullMarked
package dev.tablewalk.cli;

import org.jspecify.annotations.NullMarked;
