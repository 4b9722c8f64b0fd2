package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.TableException;
import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CosmosIndexTest extends IndexContract {
    final EmbeddedTableService server = EmbeddedTableService.startCosmos();

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aValueThatIsTooLongForItsKeysIsRefusedBeforeTheRowIsWritten() {
        users.createIfMissing();
        assertThatThrownBy(() -> users.insert(new User("t", "ann", "x".repeat(300))))
                .isInstanceOf(TableException.class)
                .hasMessageContaining("too long");
        assertThat(users.query()).isEmpty();
        users.insert(new User("t", "ann", "x".repeat(100)));
        assertThat(users.findBy(EMAIL, "x".repeat(100))).isPresent();
    }
}
