package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.MappedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Sessions that expire. Reading hides an old one at once, and a purge removes it later. */
@RestController
@RequestMapping("/sessions")
class SessionController {
    private final MappedTable<Session> sessions;
    private final Duration lifetime;

    SessionController(MappedTable<Session> sessions, @Value("${shop.session-lifetime:30m}") Duration lifetime) {
        this.sessions = sessions;
        this.lifetime = lifetime;
    }

    @PostMapping
    Session start(@RequestParam Email email) {
        Session session = new Session(UUID.randomUUID(), email, Instant.now().plus(lifetime));
        sessions.upsert(session);
        return session;
    }

    // snippet: sessions
    @GetMapping("/{id}")
    ResponseEntity<Session> get(@PathVariable UUID id) {
        return ResponseEntity.of(
                sessions.get(id).filter(session -> session.expiresAt().isAfter(Instant.now())));
    }

    @Scheduled(cron = "@hourly")
    void purge() {
        sessions.deleteAll(sessions.query()
                .where(Session.EXPIRES_AT.lt(Instant.now()))
                .scan()
                .maxRowsPerSecond(2000));
    }
    // end
}
