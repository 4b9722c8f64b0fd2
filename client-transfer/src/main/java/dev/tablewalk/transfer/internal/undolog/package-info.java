/** The undo log: each row as it was before a job wrote it. docs/stored-formats.md specifies the file. */
package dev.tablewalk.transfer.internal.undolog;
