package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.PartitionKey;
import java.time.Instant;
import java.util.UUID;

/** A customer's visit. Table Storage expires nothing by itself. */
record Session(@PartitionKey UUID id, Email customer, Instant expiresAt) {
    static final Field<Session, Instant> EXPIRES_AT = Field.of(Session::expiresAt);
}
