/**
 * Misbehaviour on request. A {@code FaultPlan} is what a test asked for. A {@code FaultInjector} draws from one seeded
 * generator whenever an operation asks whether a fault strikes, so the same requests meet the same faults.
 */
package dev.tablewalk.testkit.internal.fault;
