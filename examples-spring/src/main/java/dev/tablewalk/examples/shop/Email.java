package dev.tablewalk.examples.shop;

import java.util.Locale;

/** An address in the one spelling under which it is stored. Spring makes one from a request parameter only if it is public. */
// snippet: email
public record Email(String address) {
    public Email {
        address = address.strip().toLowerCase(Locale.ROOT);
    }
}
// end
