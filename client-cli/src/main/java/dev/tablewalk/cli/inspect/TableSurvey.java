package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.stream.Stream;

/** Everything that inspect learns from a table's rows. Not thread-safe. */
public final class TableSurvey {
    private final PartitionSurvey partitions;
    private final KeySurvey partitionKeys = new KeySurvey("PartitionKey");
    private final KeySurvey rowKeys = new KeySurvey("RowKey");
    private final ValueSurvey values = new ValueSurvey();

    public TableSurvey(boolean sorted) {
        partitions = new PartitionSurvey(sorted);
    }

    public void add(List<Entity> page) {
        partitions.add(page);
        for (Entity row : page) {
            partitionKeys.add(row.partitionKey());
            rowKeys.add(row.rowKey());
            values.add(row);
        }
    }

    /** Prints the report, once all pages have been added. */
    public void print(String table, Terminal terminal) {
        partitions.finish();
        terminal.println(table + ": " + partitions.summary());
        partitions.chart().forEach(terminal::println);
        List<Finding> findings = Stream.of(
                        partitions.findings(), partitionKeys.findings(), rowKeys.findings(), values.findings())
                .flatMap(List::stream)
                .toList();
        if (findings.isEmpty()) terminal.println("\nNothing stands out.");
        findings.forEach(finding -> finding.print(table, terminal));
        Finding.printCopy(findings, table, terminal);
    }
}
