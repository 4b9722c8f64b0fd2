/**
 * How a class is stored. Annotations or code give an unchecked {@code SchemaSpec}, made of {@code AttributeSpec}s. Checking
 * it gives a {@code ClassMapping}: a {@code KeyLayout} for each key, and an {@code ObjectMapping} with a
 * {@code ColumnMapping} for each property. A {@code SchemaMapping} is one class mapping, or one for each kind of a family.
 */
package dev.tablewalk.mapper.internal.model;
