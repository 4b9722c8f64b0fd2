/** Reads web server logs in the W3C extended format. */
package dev.tablewalk.transfer.internal.weblog;
