/**
 * What Java says about a class. {@code ReflectedClass} finds its fields, accessors and constructor once, and turns them into
 * method handles, so no reflection happens for each row. Faults are collected in {@code MappingProblems}, so that one
 * message can list them all.
 */
package dev.tablewalk.mapper.internal.reflect;
