/**
 * One Java value to one stored value, and back. {@code BuiltInConverters} holds the rule for each Java type that needs no
 * annotation, and is the place for a new one. These rules are stored data, so an existing one never changes.
 * {@code ValueCoercion} fits the values that callers give in filters and keys to a field's type.
 */
package dev.tablewalk.mapper.internal.convert;
