/** DuckDB, and the loading of rows into it. */
package dev.tablewalk.sql.internal.engine;
