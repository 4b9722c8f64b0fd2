package dev.tablewalk.internal.auth;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.wire.Endpoint;
import java.util.concurrent.atomic.AtomicInteger;

/** What one attempt is signed with. It also counts how often the request reached a connection. */
public final class SigningTicket {
    private final Endpoint endpoint;
    private final Credential credential;
    private final String token;
    private final AtomicInteger sends = new AtomicInteger();

    SigningTicket(Endpoint endpoint, Credential credential, String token) {
        this.endpoint = endpoint;
        this.credential = credential;
        this.token = token;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Credential credential() {
        return credential;
    }

    /** Empty unless the credential is a bearer's. */
    String token() {
        return token;
    }

    /** Zero means that the request cannot have been applied. */
    public int sends() {
        return sends.get();
    }

    void countSend() {
        sends.incrementAndGet();
    }
}
