/**
 * Queries in terms of a class. {@code MappedRows} narrows a query to the rows of that class and maps each of them.
 * {@code FilterTranslator} gives filters and selections their stored names and types. Cursors and checkpoints hold a
 * fingerprint of the translated filter, so a change to that text must still accept the old fingerprints.
 */
package dev.tablewalk.mapper.internal.query;
