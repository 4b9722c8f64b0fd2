package dev.tablewalk.spark;

import dev.tablewalk.support.Azurite;

class AzuriteSparkTest extends SparkContract {
    @Override
    String account() {
        return Azurite.connectionString();
    }
}
