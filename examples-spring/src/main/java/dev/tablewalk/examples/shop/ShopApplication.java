package dev.tablewalk.examples.shop;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The service. Its tables are named in application.properties. */
@SpringBootApplication
@EnableScheduling
public class ShopApplication {
    public static void main(String[] args) {
        SpringApplication.run(ShopApplication.class, args);
    }

    // snippet: emailKey
    @Bean
    KeyCodec<Email> emailKey() {
        return Keys.text().adapt(Email::new, Email::address); // escapes / # and ?, which keys forbid
    }
    // end
}
