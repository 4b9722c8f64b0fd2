package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.spi.Limits;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a reader must know about the names of a file's columns.
 *
 * @param forKeys the columns that the keys are made from
 * @param renames new names by the file's own
 * @param ignored the columns that become no property
 */
public record ColumnNames(List<String> forKeys, Map<String, String> renames, Set<String> ignored) {
    /** The file's own name for a column that may have been given by its new one. */
    public String inFile(String name) {
        return renames.entrySet().stream()
                .filter(rename -> rename.getValue().equals(name))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(name);
    }

    /** Throws unless a property may have this name. */
    public static void requireLegal(String name) {
        try {
            Limits.checkPropertyName(name);
        } catch (IllegalArgumentException e) {
            throw new JobProblem(Reason.BAD_NAME, String.valueOf(e.getMessage()), e);
        }
    }
}
