/**
 * A Table service for tests. {@link dev.tablewalk.testkit.EmbeddedTableService} runs it on loopback with its data in
 * memory, and {@link dev.tablewalk.testkit.Faults} makes it misbehave as the real service may.
 *
 * <p>It shares no code with the Tablewalk client, so one misreading of the protocol cannot hide in both.
 */
package dev.tablewalk.testkit;
