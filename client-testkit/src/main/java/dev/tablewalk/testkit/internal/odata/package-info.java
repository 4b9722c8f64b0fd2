/**
 * The Table protocol. {@code RequestHandler} applies the faults that concern a whole request, and {@code Router} checks
 * the signature and picks a read, a write or a batch. A query parses its filter into a {@code FilterExpression},
 * seeks to the keys that can match, and tests each row from there.
 */
package dev.tablewalk.testkit.internal.odata;
