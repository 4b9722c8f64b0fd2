package dev.tablewalk.internal.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.TableService;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.wire.Endpoint;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Parsing alone: nothing here opens a connection. */
class ConnectionStringTest {
    static final String KEY = "U0VDUkVUU0VDUkVUIQ==";
    static final String USUAL =
            "DefaultEndpointsProtocol=https;AccountName=acme;AccountKey=" + KEY + ";EndpointSuffix=core.windows.net";

    static Stream<String> pasted() {
        return Stream.of(
                USUAL,
                USUAL + ";",
                "\"" + USUAL + "\"\r\n",
                " '" + USUAL + ";' ",
                "\u201c" + USUAL + "\u201d",
                "\ufeff" + USUAL + "\u00a0",
                USUAL.replace(";", " ;\n  ").replace("Name=", "Name = "),
                "accountname=acme;ACCOUNTKEY=\"" + KEY + "\"",
                USUAL.replace("U0VDUkVUU", "U0VDUkVU\nU"),
                USUAL + ";BlobEndpoint=https://other.example/");
    }

    @ParameterizedTest
    @MethodSource("pasted")
    void howItWasPastedDoesNotMatter(String text) {
        ConnectionString parsed = ConnectionString.parse(text);
        assertThat(parsed.endpoint()).hasToString("https://acme.table.core.windows.net/");
        assertThat(((Credential.SharedKey) parsed.credential()).sign("x"))
                .isEqualTo(Credential.sharedKey("acme", KEY).sign("x"));
        assertThat(parsed.toString()).doesNotContain(KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UseDevelopmentStorage=True | http://127.0.0.1:10002/devstoreaccount1/ | STORAGE
            UseDevelopmentStorage=true;DevelopmentStorageProxyUri=https://azurite:1 | https://azurite:10002/devstoreaccount1/ | STORAGE
            DefaultEndpointsProtocol=HTTP;AccountName=a;EndpointSuffix=core.chinacloudapi.cn | http://a.table.core.chinacloudapi.cn/ | STORAGE
            AccountName=a;TableEndpoint=https://b.table.cosmos.azure.com:443/ | https://b.table.cosmos.azure.com/ | COSMOS
            TableEndpoint=https://b.table.cosmosdb.azure.com;SharedAccessSignature=sv=1&sig=a%3D | https://b.table.cosmosdb.azure.com/ | COSMOS
            https://a.table.core.windows.net/Books?sv=1&tn=Books&sig=a%3D | https://a.table.core.windows.net/ | STORAGE
            "https://a.table.core.windows.net/?sv=1&amp;ss=t&amp;sig=a" | https://a.table.core.windows.net/ | STORAGE
            http://localhost:1/a/Books?sv=1&tn=books&sig=a | http://localhost:1/a/ | STORAGE
            http://localhost:1/a?sv=1&ss=t&sig=a | http://localhost:1/a/ | STORAGE
            TableEndpoint=https://a.table.core.windows.net/Books;SharedAccessSignature=sv=1&amp;sig=a | https://a.table.core.windows.net/ | STORAGE
            TableEndpoint=http://localhost:8902 | http://localhost:8902/ | COSMOS
            TableEndpoint=http://localhost:1/a;TableSecondaryEndpoint=http://localhost:1/b | http://localhost:1/a/ | STORAGE
            """)
    void everyFormGivesItsEndpoint(String text, String url, Dialect dialect) {
        assertThat(ConnectionString.parse(text).endpoint())
                .hasToString(url)
                .extracting(Endpoint::dialect)
                .isEqualTo(dialect);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' ' | is empty
            SECRET== | part, number 1
            AccountName=a;AcountKey=SECRET== | unknown setting "AcountKey"
            AccountName=a;AccountKey=SECRET*= | not Base64
            AccountName=a;AccountKey= | no value for AccountKey
            AccountKey=SECRET== | needs AccountName or TableEndpoint
            AccountName=a AccountKey=SECRET== | AccountName that is not
            AccountName=a;AccountName=SECRET | two different values
            AccountName=a;AccountKey=SECRET==;SharedAccessSignature=sig=SECRET | keep one
            AccountName=a;SharedAccessSignature=SECRET | sig parameter
            TableEndpoint=https://a.example/?sv=SECRET | plain URL
            TableEndpoint=https://a.example/?sig=SECRET;AccountName=a;AccountKey=SECRET== | keep one
            https://a.blob.core.windows.net/?sv=1&sig=SECRET | blob service
            https://a.table.core.windows.net/books | no credential
            a.table.core.windows.net/?sv=1&sig=SECRET | without https://
            a.table.core.windows.net | without https://
            ?sv=1&se=2&sig=SECRET | signature alone
            ${SECRET_STRING} | not expanded
            @Microsoft.KeyVault(SecretUri=https://v.example/SECRET) | did not resolve
            {"connectionString": "AccountName=a;AccountKey=SECRET=="} | is JSON
            export AZURE_STORAGE_CONNECTION_STRING="AccountName=a;AccountKey=SECRET==" | name of a variable
            AccountEndpoint=https://a.documents.azure.com:443/;AccountKey=SECRET== | NoSQL API
            AccountName=devstoreaccount1;AccountKey=SECRET==;BlobEndpoint=http://127.0.0.1:10000/devstoreaccount1 | no TableEndpoint
            AccountName=a;AccountKey=SECRET==;QueueEndpoint=http://azurite:10001/ | no TableEndpoint
            AccountName=a;AccountKey=SECRET==;BlobEndpoint=http://[::1]:10000/ | no TableEndpoint
            AccountName=a;AccountKey=SECRET==;BlobEndpoint=https://a.blob.core.chinacloudapi.cn/ | no TableEndpoint
            TableEndpoint=SECRET | not an http
            TableEndpoint=https://a.example/ SharedAccessSignature=sig=SECRET | plain URL
            AccountName=a;AccountKey=SECRET==;EndpointSuffix=x@example.com | not a domain name
            AccountName=a | no credential
            """)
    void aBadOneNamesTheCauseAndNoValue(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableService.fromConnectionString(text))
                .withMessageContaining(cause)
                .withMessageNotContaining("SECRET")
                .withNoCause();
    }
}
