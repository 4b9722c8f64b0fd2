package dev.tablewalk.model;

/** A write that a bulk writer could not carry out. If the cause is {@link OutcomeUnknownException}, it may have been applied. */
public record WriteFailure(Write write, TableException cause) {
    @Override
    public String toString() {
        String message = String.valueOf(cause.getMessage());
        return message.startsWith(write.toString()) ? message : write + ": " + message;
    }
}
