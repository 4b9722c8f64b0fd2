/**
 * Makes rows anew on their way into a table. {@code RowShape} holds the key templates and the renames of an import or a copy, and
 * {@code RowAssembler} applies it to a file's records, with the types that {@code TypeSurvey} has inferred. {@code ColumnEdits}
 * holds the changes of an update. {@code ValueCast} changes a value's type only where that loses nothing.
 */
package dev.tablewalk.transfer.internal.reshape;
