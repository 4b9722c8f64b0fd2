/** A user's file as rows: its format, and the passes that settle its types. */
package dev.tablewalk.transfer.internal.files;
