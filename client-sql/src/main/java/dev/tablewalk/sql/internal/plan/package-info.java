/** Works out which tables, keys and columns a statement needs. */
package dev.tablewalk.sql.internal.plan;
