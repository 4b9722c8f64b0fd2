/**
 * Misbehaviour on request. A {@code FaultPlan} is what a test asked for. A {@code FaultInjector} draws from one seeded
 * generator whenever an operation asks whether a fault strikes, so the same requests meet the same faults.
 * A {@code CapacityMeter} refuses requests by the rows that they cost.
 */
package dev.tablewalk.testkit.internal.fault;
