/** JSON Lines, JSON arrays, and objects printed over several lines. The core's {@code EntityJson} reads each row. */
package dev.tablewalk.transfer.internal.json;
