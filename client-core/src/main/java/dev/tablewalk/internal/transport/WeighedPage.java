package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import org.jspecify.annotations.Nullable;

/**
 * The reply to a {@link PageRequest}.
 *
 * @param page null if the reply outgrew its allowance and was dropped
 * @param rows how many rows were read, also of a dropped reply
 * @param weight about what they take in memory, in bytes
 * @param full whether it has as many rows as were asked for in the end
 */
public record WeighedPage(@Nullable ReplyPage<Entity> page, int rows, long weight, boolean full) {}
