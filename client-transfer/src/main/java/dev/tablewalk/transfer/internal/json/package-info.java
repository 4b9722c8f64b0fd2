/**
 * JSON Lines, JSON arrays, and objects printed over several lines. {@code JsonObjects} cuts a file into rows, and the core's
 * {@code EntityJson} reads those that follow the service's rules. {@code JsonColumns} and {@code JsonValues} read what other tools write.
 */
package dev.tablewalk.transfer.internal.json;
