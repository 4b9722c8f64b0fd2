package dev.tablewalk.mapper.internal.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ETag that an object carries. Where a later write must know more about the row that was read, that goes inside the ETag's
 * quotes. So it survives a trip through a browser or to another process, and is still a legal HTTP ETag. docs/stored-formats.md
 * specifies it.
 *
 * @param stored the service's own ETag; empty if a row that was read in part had none
 * @param partial whether the object was read in part, or from a copy
 * @param irregular whether writing back the object would change a column's stored type or spelling
 * @param copied whether the row has copies that the class does not declare
 * @param stamps the ids of the row's last writes, as the row holds them
 */
public record ObjectEtag(
        String stored,
        boolean partial,
        boolean irregular,
        boolean copied,
        @Nullable String stamps) {
    private static final String PARTIAL = "partial:";
    private static final String IRREGULAR = "~k";
    private static final String COPIED = "~c";
    private static final String STAMP = "[\\w-]{12}\\.(?:[\\w-]{8}|-)";
    private static final Pattern STAMPS = Pattern.compile(STAMP + "(?: " + STAMP + "){0,19}");
    private static final Pattern MARKED = Pattern.compile(
            "([^~]*+)(" + IRREGULAR + "(?![\\w-]))?(" + COPIED + "(?![\\w-]))?((?:~" + STAMP + "){0,20})(\"?)");

    /** Anything that it did not write is taken for the service's own, which then refuses it. */
    public static ObjectEtag parse(String text) {
        boolean partial = text.startsWith(PARTIAL);
        String rest = partial ? text.substring(PARTIAL.length()) : text;
        Matcher marks = rest.indexOf('~') < 0 ? null : MARKED.matcher(rest);
        if (marks == null || !marks.matches()) return new ObjectEtag(rest, partial, false, false, null);
        String stamps = marks.group(4).replace('~', ' ').strip();
        return new ObjectEtag(
                marks.group(1) + marks.group(5),
                partial,
                marks.group(2) != null,
                marks.group(3) != null,
                stamps.isEmpty() ? null : stamps);
    }

    public String text() {
        String marks = (irregular ? IRREGULAR : "")
                + (copied ? COPIED : "")
                + (stamps != null && STAMPS.matcher(stamps).matches() ? "~" + stamps.replace(' ', '~') : "");
        int end = stored.endsWith("\"") ? stored.length() - 1 : stored.length();
        String marked = marks.isEmpty() || stored.equals("*")
                ? stored
                : stored.substring(0, end) + marks + stored.substring(end);
        return partial ? PARTIAL + marked : marked;
    }
}
