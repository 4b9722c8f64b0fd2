package dev.tablewalk.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.TokenProvider;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class TokenCommandTest {

    static TokenProvider.Token fetch(String command) throws Exception {
        return new TokenCommand(command).fetch("the-scope", "the-tenant");
    }

    @Test
    void theProgramGetsTheScopeAndTheTenant() throws Exception {
        assertThat(fetch("echo Bearer $TABLEWALK_TOKEN_SCOPE~$TABLEWALK_TOKEN_TENANT")
                        .value())
                .isEqualTo("the-scope~the-tenant");
    }

    @Test
    void aTokensOwnExpiryIsUsed() throws Exception {
        String claims = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\":1900000000}".getBytes(UTF_8));
        assertThat(fetch("echo e30." + claims + ".x").expiresAt()).isEqualTo(Instant.ofEpochSecond(1_900_000_000));
    }

    @ParameterizedTest
    @CsvSource({
        "echo secret; exit 3,exit code 3",
        "echo '{ secret }',the token alone",
        "true,the token alone",
        "yes secret,far more"
    })
    void aFailureNamesItsCauseAndNotTheOutput(String command, String cause) {
        assertThatThrownBy(() -> fetch(command)).hasMessageContaining(cause).hasMessageNotContaining("secret");
    }
}
