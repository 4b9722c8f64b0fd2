package dev.tablewalk.cli.option;

import dev.tablewalk.transfer.RowTemplate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give rows new keys and names. */
public final class TemplateOptions {
    @Option(
            names = "--partition-key",
            paramLabel = "TEMPLATE",
            description =
                    "Makes the PartitionKey from columns, like '{customer:text}'. The old keys are {PartitionKey} and {RowKey}, and {line} numbers a file's rows.")
    private @Nullable String partitionKey;

    @Option(
            names = "--row-key",
            paramLabel = "TEMPLATE",
            description =
                    "The same for the RowKey, like '{at:reverseTicks}_{id:pad10}'. Codecs include text, padN, uuid, instant, reverseTicks, date and bucketN.")
    private @Nullable String rowKey;

    @Option(
            names = "--rename",
            paramLabel = "OLD=NEW",
            converter = Assignment.Converter.class,
            description = "Gives a column another name, like 'Created At=CreatedAt'.")
    private List<Assignment> renames = new ArrayList<>();

    /** {@code flag} is one that takes several tables. */
    public void requireNone(String flag) {
        if (partitionKey != null || rowKey != null || !renames.isEmpty()) {
            throw new IllegalArgumentException("New keys and names are for one table, so they do not go with " + flag);
        }
    }

    public RowTemplate template() {
        RowTemplate template = RowTemplate.none();
        if (partitionKey != null) template = template.partitionKey(partitionKey);
        if (rowKey != null) template = template.rowKey(rowKey);
        for (Assignment rename : renames) template = template.rename(rename.name(), rename.value());
        return template;
    }
}
