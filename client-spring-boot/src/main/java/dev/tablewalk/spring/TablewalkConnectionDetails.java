package dev.tablewalk.spring;

import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;

/** Where the account is. A bean of this type replaces the properties that say so, as with Spring Boot's own starters. */
@FunctionalInterface
public interface TablewalkConnectionDetails extends ConnectionDetails {
    /** A connection string or a URL. If it has no credential, the application's TokenCredential bean serves. */
    String getConnectionString();
}
