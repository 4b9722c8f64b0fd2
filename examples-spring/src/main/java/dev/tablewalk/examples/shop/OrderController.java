package dev.tablewalk.examples.shop;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.Patch;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Page;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Orders over HTTP. A row's ETag is the HTTP ETag too. */
@RestController
@RequestMapping("/shops/{shop}/orders")
class OrderController {
    record Draft(
            @Nullable UUID customer,
            BigDecimal total,
            Order.Status status,
            @Nullable String comment) {
        Draft {
            requireNonNull(total, "total");
            requireNonNull(status, "status");
        }

        Order toOrder(String shop, UUID id, long number, @Nullable String etag) {
            return new Order(shop, id, number, customer, total, status, comment, etag);
        }
    }

    /** What is null stays as it is. */
    record Change(Order.@Nullable Status status, @Nullable String comment) {}

    private final MappedTable<Order> orders;
    private final MappedTable<Counter> counters;

    OrderController(MappedTable<Order> orders, MappedTable<Counter> counters) {
        this.orders = orders;
        this.counters = counters;
    }

    // snippet: listOrders
    @GetMapping
    Page<Order> list(
            @PathVariable String shop,
            @RequestParam Optional<Order.Status> status,
            @RequestParam Optional<String> cursor) {
        Query<Order> query = orders.partition(shop).query();
        if (status.isPresent()) query = query.where(Order.STATUS.eq(status.get()));
        if (cursor.isPresent()) query = query.after(Cursor.parse(cursor.get()));
        return query.page(25);
    }

    @GetMapping(params = "ids")
    Map<UUID, Order> byIds(@PathVariable String shop, @RequestParam List<UUID> ids) {
        return orders.getAll(shop, ids);
    }
    // end

    @GetMapping("/{id}")
    ResponseEntity<Order> get(@PathVariable String shop, @PathVariable UUID id) {
        return orders.get(shop, id)
                .map(order -> ResponseEntity.ok().eTag(order.etag()).body(order))
                .orElseGet(() -> ResponseEntity.notFound().build());
    }

    /** The caller's key becomes the order's id, so a request that is sent again finds its own order. */
    // snippet: createOrder
    @PostMapping
    ResponseEntity<Order> create(
            @PathVariable String shop, @RequestHeader("Idempotency-Key") UUID id, @RequestBody Draft draft) {
        boolean isNew = orders.inTransaction(shop, tx -> {
            if (tx.get(id).isPresent()) return false;
            long number = tx.on(counters).get().map(Counter::last).orElse(0L) + 1;
            tx.on(counters).put(new Counter(shop, number));
            tx.insert(draft.toOrder(shop, id, number, null));
            return true;
        });
        Order order = orders.get(shop, id).orElseThrow();
        return ResponseEntity.status(isNew ? HttpStatus.CREATED : HttpStatus.OK)
                .eTag(order.etag())
                .body(order);
    }
    // end

    // snippet: editOrder
    @PutMapping("/{id}")
    ResponseEntity<Void> put(
            @PathVariable String shop,
            @PathVariable UUID id,
            @RequestHeader("If-Match") String etag,
            @RequestBody Draft draft) {
        Optional<Order> old = orders.get(shop, id);
        if (old.isEmpty()) return ResponseEntity.notFound().build();
        Order order = draft.toOrder(shop, id, old.get().number(), etag);
        return ResponseEntity.noContent().eTag(orders.replace(order)).build();
    }

    @PatchMapping("/{id}")
    ResponseEntity<Void> patch(
            @PathVariable String shop,
            @PathVariable UUID id,
            @RequestHeader("If-Match") String etag,
            @RequestBody Change change) {
        Patch<Order> patch = orders.patch(shop, id).ifMatch(etag);
        if (change.status() != null) patch = patch.set(Order.STATUS, change.status());
        if (change.comment() != null) patch = patch.set(Order.COMMENT, change.comment());
        return ResponseEntity.noContent().eTag(patch.run()).build();
    }
    // end
}
