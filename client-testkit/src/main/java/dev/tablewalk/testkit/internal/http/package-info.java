/**
 * HTTP/1.1 without any knowledge of tables. {@code HttpServer} gives each connection a thread, parses an
 * {@code HttpRequest} and passes it to a handler. The same request and response types serve for the parts of a batch.
 * Any later layer can throw a {@code ServiceError}, which becomes an error response.
 */
package dev.tablewalk.testkit.internal.http;
