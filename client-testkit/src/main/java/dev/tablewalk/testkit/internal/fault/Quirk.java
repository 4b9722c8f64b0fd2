package dev.tablewalk.testkit.internal.fault;

/** A way in which a real service may differ that is no matter of chance. */
public enum Quirk {
    UNSORTED,
    LOOSE_COMPARISONS,
    STRICT_NEGATION,
    CODE_POINT_ORDER
}
