package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** For someone who has an account. It has a variable of its own, so that no everyday setting can aim tests at real data. */
@EnabledIfEnvironmentVariable(named = "TABLEWALK_TEST_ACCOUNT", matches = ".+")
class AccountContractTest extends Contract {
    @Override
    String connectionString() {
        return System.getenv("TABLEWALK_TEST_ACCOUNT");
    }

    @Test
    void reportsOnTheOpenQuestions() {
        List<OpenQuestions.Answer> answers = new OpenQuestions(table, 20_000).ask();
        System.out.println(OpenQuestions.report(answers));
        assertThat(answers).allMatch(OpenQuestions.Answer::clientRight);
    }
}
