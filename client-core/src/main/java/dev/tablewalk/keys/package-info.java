/** Codecs that turn values into keys which sort as the values do, and ranges of keys. Start at {@link dev.tablewalk.keys.Keys}. */
package dev.tablewalk.keys;
