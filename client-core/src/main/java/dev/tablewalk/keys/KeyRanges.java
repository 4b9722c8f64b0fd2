package dev.tablewalk.keys;

/** Makes key ranges from values. All are in the order of the values, even where the keys descend. */
public interface KeyRanges<T> {
    /** The keys of this value. */
    KeyRange equalTo(T value);

    /** The keys of the values from {@code low} to {@code high}, both included. */
    KeyRange between(T low, T high);

    /** The keys of this value and all greater ones. */
    KeyRange from(T low);

    /** The keys of all lesser values, without this one. */
    KeyRange until(T high);

    /** The keys of the texts that start with this one. A value that is not text is a prefix of itself alone. */
    KeyRange prefix(T start);
}
