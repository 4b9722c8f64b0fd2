package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.MappedTable;
import java.time.Duration;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Customers, found by their e-mail address. */
@RestController
@RequestMapping("/customers")
class CustomerController {
    private final MappedTable<Customer> customers;

    CustomerController(MappedTable<Customer> customers) {
        this.customers = customers;
    }

    @PostMapping
    ResponseEntity<Void> register(@RequestParam Email email, @RequestParam String name) {
        customers.insert(new Customer(email, name));
        return ResponseEntity.status(HttpStatus.CREATED).build();
    }

    /** A sign-in page waits for this, so a quick failure is better than a slow answer. */
    // snippet: findCustomer
    @GetMapping
    ResponseEntity<Customer> find(@RequestParam Email email) {
        return ResponseEntity.of(customers.withTimeout(Duration.ofMillis(300)).get(email));
    }
    // end
}
