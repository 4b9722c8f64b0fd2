package dev.tablewalk.examples;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.Index;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.mapper.Stamped;
import dev.tablewalk.mapper.Unique;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Users with a unique address, and transfers between accounts. */
public final class Bank {
    // snippet: user
    public record User(
            @PartitionKey String tenant,
            @RowKey UUID id,
            @Unique String email,
            @Index String city,
            @Index Set<String> roles,
            @Index LocalDate joined) {}

    static final Field<User, String> EMAIL = Field.of(User::email);
    static final Field<User, String> CITY = Field.of(User::city);
    static final Field<User, Set<String>> ROLES = Field.of(User::roles);
    static final Field<User, LocalDate> JOINED = Field.of(User::joined);
    // end

    @Stamped
    public record Account(@PartitionKey String bank, @RowKey String owner, long balance) {
        Account plus(long amount) {
            if (balance + amount < 0) throw new IllegalStateException(owner + " has too little");
            return new Account(bank, owner, balance + amount);
        }
    }

    private Bank() {}

    /** Returns how many users each lookup found. */
    public static List<Long> register(Table table, User user) {
        // snippet: findUsers
        MappedTable<User> users = MappedTable.of(table, User.class);
        users.createIfMissing(); // also creates the table of its indexes

        users.insert(user); // throws UniqueValueException if the address is taken

        Optional<User> ann = users.findBy(EMAIL, "ann@example.com");
        Query<User> local = users.queryBy(CITY, "Oslo");
        Query<User> admins = users.queryBy(ROLES, "admin");
        Query<User> recent = users.queryBy(JOINED.ge(LocalDate.of(2026, 1, 1)));
        // end
        return List.of(ann.stream().count(), local.count(), admins.count(), recent.count());
    }

    /** Returns what the payer has left. */
    public static long transfer(MappedTable<Account> accounts, String payer, String payee, long amount) {
        // snippet: moveAmount
        long left = accounts.inTransaction("bank", tx -> {
            Account from = tx.get(payer).orElseThrow().plus(-amount);
            tx.put(from);
            tx.put(tx.get(payee).orElseThrow().plus(amount));
            return from.balance();
        });
        // end
        return left;
    }
}
