package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.MappedTable;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Customers, found by their e-mail address. */
@RestController
@RequestMapping("/customers")
class CustomerController {
    private final MappedTable<Customer> customers;
    private final MappedTable<Order> orders;

    CustomerController(MappedTable<Customer> customers, MappedTable<Order> orders) {
        this.orders = orders;
        this.customers = customers;
    }

    @PostMapping
    ResponseEntity<Customer> register(@RequestParam Email email, @RequestParam String name) {
        Customer customer = new Customer(UUID.randomUUID(), email, name);
        customers.insert(customer);
        return ResponseEntity.status(HttpStatus.CREATED).body(customer);
    }

    @PutMapping("/{id}/email")
    Customer changeEmail(@PathVariable UUID id, @RequestParam Email email) {
        return customers.update(id, old -> new Customer(id, email, old.name()));
    }

    @GetMapping("/{id}/orders")
    List<Order> ordersInAllShops(@PathVariable UUID id) {
        // snippet: customerOrders
        return orders.queryBy(Order.CUSTOMER, id).page(100).rows();
        // end
    }

    /** A sign-in page waits for this, so a quick failure is better than a slow answer. */
    // snippet: findCustomer
    @GetMapping
    ResponseEntity<Customer> find(@RequestParam Email email) {
        return ResponseEntity.of(customers.withTimeout(Duration.ofMillis(300)).findBy(Customer.EMAIL, email));
    }
    // end
}
