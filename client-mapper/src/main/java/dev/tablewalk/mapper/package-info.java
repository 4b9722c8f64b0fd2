/**
 * Your own classes as rows. Annotate a record, a bean or an immutable class, or describe it with
 * {@link dev.tablewalk.mapper.EntitySchema#builder}, and use it through a {@link dev.tablewalk.mapper.MappedTable}.
 */
package dev.tablewalk.mapper;
