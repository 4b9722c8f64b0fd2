/** A data source for Spark 4, used as {@code format("tablewalk")}. */
@NullMarked
package dev.tablewalk.spark;

import org.jspecify.annotations.NullMarked;
