package dev.tablewalk;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** For someone who has an account. It has a variable of its own, so that no everyday setting can aim tests at real data. */
@EnabledIfEnvironmentVariable(named = "TABLEWALK_TEST_ACCOUNT", matches = ".+")
class AccountContractTest extends Contract {
    @Override
    String connectionString() {
        return System.getenv("TABLEWALK_TEST_ACCOUNT");
    }
}
