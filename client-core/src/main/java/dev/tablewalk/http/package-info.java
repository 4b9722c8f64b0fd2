/** How requests are made: credentials, retries and listeners. */
package dev.tablewalk.http;
