/**
 * Credentials. Before each attempt, {@code CredentialSource} makes a {@code SigningTicket} from the credential of the
 * moment, fetching a bearer token if it must. The ticket travels with the request, and {@code SigningInterceptor} signs
 * just before the network. {@code Secrets} removes that ticket's secrets from any text that comes back.
 */
package dev.tablewalk.internal.auth;
