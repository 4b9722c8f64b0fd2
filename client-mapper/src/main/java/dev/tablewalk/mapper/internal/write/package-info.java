/**
 * Writes in terms of a class. {@code WritePlanner} works out the stored writes for one object, and says where the row must be read first.
 * {@code ObjectWriter} hands those plans to the core's engine.
 */
package dev.tablewalk.mapper.internal.write;
