package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.time.LocalDate;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class BankTest {
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        table = TableService.fromConnectionString(server.connectionString()).table("bank");
    }

    static Bank.User ann(String tenant) {
        return new Bank.User(
                tenant, UUID.randomUUID(), "ann@example.com", "Oslo", Set.of("admin"), LocalDate.of(2026, 3, 1));
    }

    @Test
    void anAddressIsGivenOutOnce() {
        assertThat(Bank.register(table, ann("one"))).containsOnly(1L);
        assertThatThrownBy(() -> Bank.register(table, ann("other"))).isInstanceOf(UniqueValueException.class);
    }

    @Test
    void aTransferIsWholeOrAbsent() {
        MappedTable<Bank.Account> accounts = MappedTable.of(table, Bank.Account.class);
        accounts.createIfMissing();
        List.of("ann", "bob").forEach(owner -> accounts.insert(new Bank.Account("bank", owner, 15)));

        assertThat(Bank.transfer(accounts, "ann", "bob", 10)).isEqualTo(5);
        assertThatThrownBy(() -> Bank.transfer(accounts, "ann", "bob", 10)).hasMessageContaining("too little");
        assertThatThrownBy(() -> Bank.transfer(accounts, "ann", "nobody", 1))
                .isInstanceOf(NoSuchElementException.class);
        assertThat(accounts.query().map(Bank.Account::balance)).containsExactly(5L, 25L);
    }
}
