/** Reads what a statement needs, and runs it. */
package dev.tablewalk.sql.internal.run;
