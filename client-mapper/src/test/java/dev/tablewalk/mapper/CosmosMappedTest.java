package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CosmosMappedTest extends MappedContract {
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
    void lookupsFollowTheirCopies() {
        users.indexes().build();
        for (int i = 0; i < 5; i++) users.insert(new User("u" + i, "e" + i, 30 + i));
        users.update("t", "u1", old -> new User("u1", "new", 20));
        users.deleteIfExists("t", "u4");
        assertThat(users.partition("t").by("byEmail").with("new").query().map(User::id))
                .containsExactly("u1");
        assertThat(users.partition("t").by("byAge").rowKeyFrom(30).map(User::id))
                .containsExactlyInAnyOrder("u0", "u2", "u3");
        assertThat(users.indexes().verify().isSound()).isTrue();
    }
}
