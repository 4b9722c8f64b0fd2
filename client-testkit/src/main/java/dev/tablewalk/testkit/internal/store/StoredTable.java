package dev.tablewalk.testkit.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.Function;

/** One table's rows. Readers never see half of a batch. */
public final class StoredTable {
    private final String name;
    private final Storage.TableData data;

    private volatile List<StoredPolicy> policies = List.of();

    StoredTable(Storage.Saved saved) {
        name = saved.name();
        data = saved.data();
        if (!saved.policies().isEmpty()) {
            policies = StoredPolicy.read(saved.policies().getBytes(UTF_8));
        }
    }

    public String name() {
        return name;
    }

    public List<StoredPolicy> policies() {
        return policies;
    }

    public synchronized void setPolicies(List<StoredPolicy> all) {
        data.savePolicies(StoredPolicy.write(all));
        policies = all;
    }

    /** The records of a mapper's indexes stay, as a database's schema would. An index of no rows is as ready as it was. */
    void clear() {
        write(all -> {
            all.clear(name.endsWith("TablewalkIndex") ? "~records" : null);
            return all;
        });
    }

    void drop() {
        data.drop();
    }

    public <T> T read(Function<Rows, T> reader) {
        return data.read(reader);
    }

    public <T> T write(Function<Rows, T> writer) {
        return data.write(writer);
    }
}
