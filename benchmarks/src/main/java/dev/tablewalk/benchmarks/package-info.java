/** Measures Tablewalk beside Microsoft's clients, each in a process of its own. */
@NullMarked
package dev.tablewalk.benchmarks;

import org.jspecify.annotations.NullMarked;
