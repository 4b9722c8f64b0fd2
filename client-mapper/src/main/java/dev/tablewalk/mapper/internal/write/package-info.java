/**
 * Writes in terms of a class. {@code WritePlanner} works out the stored writes for one object, and says where the row must be read first. {@code PlanRunner} sends them as one transaction, and plans again if another writer got in between. {@code LostReply} settles a doubtful write by its stamp. {@code ObjectWriter} runs
 * all this for single calls, and {@code ObjectBatcher} for a bulk writer.
 */
package dev.tablewalk.mapper.internal.write;
