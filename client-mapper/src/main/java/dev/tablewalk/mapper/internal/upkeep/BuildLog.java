package dev.tablewalk.mapper.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A job's claim on the records of its indexes, and its checkpoint, which lies in the first of them. Every write to them is conditional, so the job
 * learns if an index is suspended or another job takes over.
 */
final class BuildLog implements Checkpoint {
    private static final String RUN = "Run";
    private static final String BEGAN = "Began";
    private static final String PLACE = "Checkpoint";

    /** What one property holds. A longer checkpoint is not saved, which only costs work on resuming. */
    private static final int LONGEST_PLACE = 32_000;

    private final Table records;
    private final boolean resumes;
    private final BooleanSupplier mayResume;
    private final List<Entity> claimed = new ArrayList<>();

    /** {@code job} is the same for any run that may resume this one. */
    BuildLog(Table table, List<IndexRecord> declared, List<IndexRecord> stored, String job, BooleanSupplier mayResume) {
        this.mayResume = mayResume;
        records = table.asJob().indexTable();
        String run = DigestUtils.sha256Hex(job
                        + declared.stream()
                                .map(record -> record.row().key() + record.definition())
                                .toList())
                .substring(0, 16);
        Map<EntityKey, Entity> rows =
                stored.stream().collect(Collectors.toMap(record -> record.row().key(), IndexRecord::row));
        resumes = declared.stream()
                .map(record -> rows.get(record.row().key()))
                .allMatch(row -> row != null && run.equals(row.find(RUN).orElse(null)));
        if (stored.isEmpty()) records.createIfMissing();
        List<Write> claims = new ArrayList<>();
        for (IndexRecord record : declared) {
            Entity old = rows.get(record.row().key());
            IndexRecord.State state =
                    IndexRecords.isReady(record, stored) ? IndexRecord.State.READY : IndexRecord.State.BUILDING;
            Entity claim = resumes
                    ? requireNonNull(old)
                    : record.in(state).row().toBuilder()
                            .set(RUN, run)
                            .set(BEGAN, Instant.now())
                            .build();
            claims.add(
                    old == null
                            ? Write.insert(claim)
                            : Write.replace(claim.withEtag(old.etag().orElseThrow())));
        }
        write(claims);
    }

    /** When the job's first run began, if this is a later one. */
    Optional<Instant> resumesSince() {
        return resumes ? claimed.get(0).find(BEGAN, Instant.class) : Optional.empty();
    }

    @Override
    public Optional<String> load() {
        return claimed.get(0).find(PLACE, String.class);
    }

    @Override
    public void save(String state) {
        if (state.length() > LONGEST_PLACE || !mayResume.getAsBoolean()) return;
        claimed.set(0, claimed.get(0).toBuilder().set(PLACE, state).build());
        write(claimed.stream().map(Write::replace).toList());
    }

    /** Gives up the claim, and marks as ready the indexes that pass the test. */
    void finish(Predicate<IndexRecord> complete) {
        write(claimed.stream()
                .map(IndexRecord::new)
                .map(record -> record.in(
                                record.is(IndexRecord.State.READY) || complete.test(record)
                                        ? IndexRecord.State.READY
                                        : IndexRecord.State.BUILDING)
                        .row()
                        .withEtag(record.row().etag().orElseThrow()))
                .map(Write::replace)
                .toList());
    }

    private void write(List<Write> writes) {
        List<Entity> wanted = writes.stream().map(Write::entity).toList();
        List<String> etags;
        try {
            etags = records.transact(writes);
        } catch (OutcomeUnknownException e) {
            Map<EntityKey, Entity> now =
                    records.getAll(wanted.stream().map(Entity::key).toList());
            if (!List.copyOf(now.values()).equals(wanted)) throw e;
            etags = now.values().stream().map(row -> row.etag().orElseThrow()).toList();
        } catch (StaleEntityException | EntityExistsException | EntityNotFoundException e) {
            throw new IllegalStateException(
                    "The job has stopped, because its records in " + records.name()
                            + " were changed. Either another build took over, or a"
                            + " program that does not keep these indexes has written rows. Run it again once that has ended",
                    e);
        }
        claimed.clear();
        for (int i = 0; i < wanted.size(); i++) claimed.add(wanted.get(i).withEtag(etags.get(i)));
    }

    @Override
    public String toString() {
        return "the records in " + records.name();
    }
}
