package dev.tablewalk.mapper;

/** How a part of a key is spelled in a table that other programs write. The times are in UTC, and suit any of Java's date types. */
public enum KeyFormat {
    /** The codec that goes with the field's type. */
    USUAL,
    /** .NET's {@code Ticks} in 19 digits, which is {@code "0" + ticks}. Say {@code width = 18} where the zero is left out. */
    TICKS,
    /** {@code DateTime.MaxValue.Ticks} less the ticks, in 19 digits, which puts the newest first. */
    REVERSE_TICKS,
    /** Milliseconds since 1970, in 13 digits. */
    EPOCH_MILLIS,
    /** A UUID in upper case. */
    UPPER_CASE,
    /** A UUID as 32 digits, which is .NET's format N. */
    WITHOUT_HYPHENS,
    /** Both of those. */
    UPPER_CASE_WITHOUT_HYPHENS;

    /** As a key's {@code separator}: its parts follow each other directly. All but the last need a fixed width. */
    public static final String NO_SEPARATOR = "\0";
}
