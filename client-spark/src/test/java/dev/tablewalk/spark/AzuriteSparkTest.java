package dev.tablewalk.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.SecureAzurite;
import dev.tablewalk.support.Tls;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AzuriteSparkTest extends SparkContract {
    @Override
    String account() {
        return Azurite.connectionString();
    }

    public static final class Tokens implements TokenProvider {
        @Override
        public Token fetch(String scope, String tenant) {
            return new Token(
                    SecureAzurite.token(scope.replace("/.default", "")),
                    Instant.now().plusSeconds(3600));
        }
    }

    @Test
    void entraIdWorksThroughAProviderClass() {
        Map<String, String> options = Map.of(
                "connectionString",
                "TableEndpoint=" + SecureAzurite.get().endpoint(),
                "table",
                "entra",
                "tokenProvider",
                Tokens.class.getName());
        System.setProperty("javax.net.ssl.trustStore", Tls.keyStore().toString());
        System.setProperty("javax.net.ssl.trustStorePassword", Tls.PASSWORD);
        try {
            Sparks.SPARK
                    .range(0, 10, 1, 2)
                    .selectExpr("'p' PartitionKey", "cast(id as string) RowKey")
                    .write()
                    .format("tablewalk")
                    .mode("append")
                    .options(options)
                    .option("createTable", true)
                    .save();
            assertThat(Sparks.SPARK
                            .read()
                            .format("tablewalk")
                            .options(options)
                            .load()
                            .count())
                    .isEqualTo(10);
            assertThatThrownBy(Sparks.SPARK
                            .read()
                            .format("tablewalk")
                            .options(options)
                            .option("tokenScope", "https://other.example/.default")::load)
                    .hasMessageContaining("token was refused");
            assertThatThrownBy(Sparks.SPARK
                            .read()
                            .format("tablewalk")
                            .options(options)
                            .option("tokenProvider", "java.lang.String")::load)
                    .hasMessageContaining("must name a public class that implements");
        } finally {
            System.clearProperty("javax.net.ssl.trustStore");
            System.clearProperty("javax.net.ssl.trustStorePassword");
        }
    }
}
