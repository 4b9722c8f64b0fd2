package dev.tablewalk.testkit.internal.odata;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.CorsRule;
import java.util.List;
import java.util.stream.Collectors;

/** Applies the account's CORS rules, for clients in a browser. */
final class CrossOrigin {
    private CrossOrigin() {}

    /** A preflight request carries no credential. */
    static HttpResponse preflight(HttpRequest request, List<CorsRule> rules) {
        String origin = request.header("Origin");
        String method = request.header("Access-Control-Request-Method");
        if (origin == null || method == null) {
            throw ServiceError.bad(
                    "MissingRequiredHeader", "A preflight request needs Origin and Access-Control-Request-Method.");
        }
        String headers = request.headerOrEmpty("Access-Control-Request-Headers");
        CorsRule rule = rules.stream()
                .filter(each -> each.allows(origin, method, headers))
                .findFirst()
                .orElseThrow(() -> new ServiceError(403, "CorsPreflightFailure", "No CORS rule matches this request."));
        return new HttpResponse(200)
                .header("Access-Control-Allow-Origin", origin)
                .header("Access-Control-Allow-Methods", method)
                .header("Access-Control-Allow-Headers", headers)
                .header("Access-Control-Max-Age", Integer.toString(rule.maxAgeSeconds()));
    }

    static void addHeaders(HttpResponse reply, HttpRequest request, List<CorsRule> rules) {
        if (rules.isEmpty() || request.method().equals("OPTIONS")) return;
        boolean reads = request.method().equals("GET");
        // A rule for every origin also applies to a read that names none, since a cache may give its reply to a
        // browser.
        String origin = requireNonNullElse(request.header("Origin"), reads ? "*" : "");
        CorsRule rule = origin.isEmpty()
                ? null
                : rules.stream()
                        .filter(each -> each.allows(origin, request.method(), ""))
                        .findFirst()
                        .orElse(null);
        boolean everyOrigin = rule != null && rule.origins().strip().equals("*");
        if (rule != null) {
            reply.header(
                    "Access-Control-Expose-Headers",
                    reply.headerNames().stream().filter(rule::exposes).collect(Collectors.joining(",")));
            reply.header("Access-Control-Allow-Origin", everyOrigin ? "*" : origin);
        }
        if (reads && !everyOrigin) reply.header("Vary", "Origin");
    }
}
