/**
 * The engine that carries out every write: a single call, a transaction, a bulk writer's batch or an update's.
 *
 * <p>A {@code WriteGroup} holds writes that stand or fall together. {@code WriteRun} reads the rows that its groups need, plans them,
 * sends them, and plans again those that lost a race. {@code DoubtJudge} alone decides what an attempt without a clear answer meant.
 */
package dev.tablewalk.internal.write;
