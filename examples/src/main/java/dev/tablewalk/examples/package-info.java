/** Programs to copy. */
@NullMarked
package dev.tablewalk.examples;

import org.jspecify.annotations.NullMarked;
