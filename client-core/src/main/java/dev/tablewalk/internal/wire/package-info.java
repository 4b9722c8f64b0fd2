/**
 * The protocol's formats, without any network: entities as JSON, administration as XML, and batches as multipart. Readers
 * throw {@code MalformedException} for bytes that arrived whole but are not what the protocol allows.
 */
package dev.tablewalk.internal.wire;
