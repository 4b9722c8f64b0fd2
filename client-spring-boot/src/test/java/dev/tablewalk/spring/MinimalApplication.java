package dev.tablewalk.spring;

import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Finds the starter as a real application does. */
@EnableAutoConfiguration
class MinimalApplication {
    record Note(@PartitionKey String id) {}

    public static void main(String[] args) {
        SpringApplication.run(MinimalApplication.class, args).close();
    }

    @Bean
    CommandLineRunner report(MappedTable<Note> notes) {
        return args -> System.out.println(notes.table().name() + " exists: " + notes.exists());
    }
}
