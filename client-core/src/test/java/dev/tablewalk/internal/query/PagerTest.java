package dev.tablewalk.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagerTest {
    final Pager pager = new Pager();

    static ReplyPage<Integer> page(String next, Integer... items) {
        return new ReplyPage<>(List.of(items), next == null ? null : new ContinuationToken(next, null));
    }

    @Test
    void onlyAMissingTokenEndsTheListing() {
        assertThat(pager.accept(page(""))).isEmpty();
        assertThat(pager.ended()).isFalse();
        assertThat(pager.token()).isEqualTo(new ContinuationToken("", null));
        assertThat(pager.accept(page(null, 1))).containsExactly(1);
        assertThat(pager.ended()).isTrue();
    }

    @Test
    void aPageThatOvershootsIsAskedForAgainAndSkippedAcrossShorterPages() {
        assertThat(pager.accept(page("far", 1, 2, 3, 4), 3)).containsExactly(1, 2, 3);
        assertThat(pager.token()).isNull();
        assertThat(pager.position().top(10)).isEqualTo(13);
        assertThat(pager.accept(page("near", 1, 2))).isEmpty();
        assertThat(pager.accept(page(null, 3, 4))).containsExactly(4);
    }

    @Test
    void aTokenThatComesBackWithRowsIsALoop() {
        pager.accept(page("a", 1));
        assertThatThrownBy(() -> pager.accept(page("a", 1))).hasMessageContaining("never end");
    }
}
