package dev.tablewalk.internal.transport;

import org.jspecify.annotations.Nullable;

/** What one client has found out about its endpoint. Thread-safe. */
public final class ServiceFacts {
    /** Whether any request has had an answer, which shows that the address is right. */
    volatile boolean answered;

    /** Whether {@code not} holds for a row that lacks the property, or null while that is unknown. */
    volatile @Nullable Boolean negatesAbsence;
}
