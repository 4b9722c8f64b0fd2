/**
 * Writes in terms of a class. {@code WritePlanner} works out the stored writes for one object, and reads the row first only
 * where it must. {@code PlanRunner} sends them as one transaction, and plans again if another writer got in between.
 */
package dev.tablewalk.mapper.internal.write;
