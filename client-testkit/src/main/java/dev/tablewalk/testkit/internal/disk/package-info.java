/** Tables in a folder, kept by SQLite. docs/stored-formats.md specifies the database. */
package dev.tablewalk.testkit.internal.disk;
