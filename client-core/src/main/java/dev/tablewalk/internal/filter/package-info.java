/**
 * From a typed filter to the right rows. The service takes 15 comparisons, and what it does with a literal of another
 * type is uncertain. So {@code ServiceFilter} writes a filter that returns at least the right rows, and {@code RowCheck}
 * drops the others. {@code Conditions} holds the two for a query.
 */
@NullMarked
package dev.tablewalk.internal.filter;

import org.jspecify.annotations.NullMarked;
