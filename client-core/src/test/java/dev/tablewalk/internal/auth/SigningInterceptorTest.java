package dev.tablewalk.internal.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.admin.AccountSas;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.text.Times;
import dev.tablewalk.internal.wire.Endpoint;
import dev.tablewalk.internal.wire.WriteRequest;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.Azurite;
import java.time.Instant;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Test;

class SigningInterceptorTest {
    static final Credential.SharedKey KEY = Credential.sharedKey("devstoreaccount1", Azurite.KEY);
    static final SigningTicket TICKET = new SigningTicket(Endpoint.parse("http://127.0.0.1"), KEY, "");
    static final String DATE = Times.http(Instant.parse("2020-09-01T12:00:00Z"));
    static final String BASE = "http://127.0.0.1:10002/devstoreaccount1/";

    @Test
    void theDayHasTwoDigits() {
        assertThat(DATE).isEqualTo("Tue, 01 Sep 2020 12:00:00 GMT");
    }

    @Test
    void thePathIsSignedAsSent() {
        Request get = new Request.Builder()
                .url(BASE + WriteRequest.entityPath("People", new EntityKey("o'k", "a b")) + "?$select=A")
                .build();
        assertThat(SigningInterceptor.sign(get, TICKET, DATE).header("Authorization"))
                .isEqualTo("SharedKey devstoreaccount1:lceM/IdUvUb9yi2nMutSL1YXbwA6K8RA2UacUDqq3sM=");
    }

    @Test
    void compAndTheContentTypeAreSigned() {
        Request put = new Request.Builder()
                .url(BASE + "People?comp=acl")
                .header("Content-Type", "application/xml")
                .put(RequestBody.create(new byte[0]))
                .build();
        assertThat(SigningInterceptor.sign(put, TICKET, DATE).header("Authorization"))
                .isEqualTo("SharedKey devstoreaccount1:tmwJ4W3KhDeh5wjDyGxGzwOgea6Z6CyXfDJ3cOHDiNg=");
    }

    @Test
    void theLiteVectorPassesThroughTheSameHmac() {
        assertThat(KEY.sign(DATE + "\n/devstoreaccount1/devstoreaccount1/Tables"))
                .isEqualTo("zB1TwudRiZi38O0KXjxKr7DvihuDK0VDxO8KcwNB27M=");
    }

    @Test
    void theSasVectorsPass() {
        Instant expiry = Instant.parse("2030-01-01T00:00:00Z");
        assertThat(TableSas.of("r", expiry).sign("People", KEY))
                .isEqualTo(
                        "sv=2019-02-02&sp=r&se=2030-01-01T00%3A00%3A00Z&tn=People&sig=Lkd6b0dyB5Krd9taRiI5HfXyczxOPC0PRHvhdq8SkIk%3D");
        assertThat(AccountSas.of("lr", "ocs", expiry).sign(KEY))
                .endsWith("&sig=6atERsp82qDGsajntf9Es3ucADuU%2B5Mh%2Fvk0jf0U1tw%3D");
    }
}
