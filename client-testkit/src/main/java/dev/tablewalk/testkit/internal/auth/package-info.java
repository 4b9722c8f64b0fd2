/**
 * Authorization. {@code SignatureChecker} recomputes a request's signature and returns a {@code Grant}, which says what
 * that credential allows. Each operation then asks the grant for the permission and the keys that it needs.
 */
package dev.tablewalk.testkit.internal.auth;
