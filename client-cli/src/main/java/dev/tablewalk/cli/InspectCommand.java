package dev.tablewalk.cli;

import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "inspect",
        description = "Reads every row, and reports on the table's key design with a remedy for each finding.")
final class InspectCommand extends OnTable {
    @Mixin
    private Speed speed = new Speed();

    @Override
    int run(Shell shell) {
        Table table = table();
        PartitionSurvey partitions = new PartitionSurvey(table.isSorted());
        KeySurvey partitionKeys = new KeySurvey("PartitionKey");
        KeySurvey rowKeys = new KeySurvey("RowKey");
        ValueSurvey values = new ValueSurvey();
        try (Meter meter = new Meter(shell, "inspect", false)) {
            speed.scan(table.query(), shell, meter).forEachPage(page -> {
                partitions.add(page);
                for (Entity row : page) {
                    partitionKeys.add(row.partitionKey());
                    rowKeys.add(row.rowKey());
                    values.add(row);
                }
            });
        }
        partitions.finish();
        shell.println(table.name() + ": " + partitions.summary());
        partitions.chart().forEach(shell::println);
        List<Finding> findings = Stream.of(
                        partitions.findings(), partitionKeys.findings(), rowKeys.findings(), values.findings())
                .flatMap(List::stream)
                .toList();
        if (findings.isEmpty()) shell.println("\nNothing stands out.");
        findings.forEach(finding -> finding.print(shell));
        return 0;
    }
}
