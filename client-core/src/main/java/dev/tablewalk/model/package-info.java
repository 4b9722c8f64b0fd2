/** The values that the client takes and returns: entities, filters, writes, pages, cursors and exceptions. */
package dev.tablewalk.model;
