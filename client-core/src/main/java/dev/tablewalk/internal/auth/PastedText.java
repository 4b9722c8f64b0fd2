package dev.tablewalk.internal.auth;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises what people paste in place of a connection string. No message quotes it, since it may hold a secret. */
final class PastedText {
    private record Mistake(Pattern pattern, String advice) {
        Mistake(String regex, String advice) {
            this(Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL), advice);
        }
    }

    private static final List<Mistake> MISTAKES = List.of(
            new Mistake(
                    "^(\\$\\{?[\\w.:-]+}?|%\\w+%|\\$\\(\\w+\\))$", "is the name of a variable that was not expanded"),
            new Mistake(
                    "^@Microsoft\\.(KeyVault|AppConfiguration)\\(",
                    "is a reference to a secret that the host did not resolve"),
            new Mistake(
                    "^[{\\[]",
                    "is JSON; give only the text of its connection string, as the Azure CLI prints it with --output tsv"),
            new Mistake(
                    "^(export |set |\\$env:)?[\\w.:-]{1,80} ?[=:] ?[\"']?(DefaultEndpointsProtocol|AccountName|UseDevelopmentStorage|TableEndpoint)=",
                    "starts with the name of a variable; give only its value"),
            new Mistake(
                    "(^|;)\\s*AccountEndpoint\\s*=",
                    "is for the NoSQL API of Cosmos DB; a Table account's has a TableEndpoint"),
            new Mistake(
                    "^\\??\\w+=[^;]*&(amp;)?sig=|^\\??sig=",
                    "is a signature alone; give the table's whole URL, or TableEndpoint=...;SharedAccessSignature=..."),
            new Mistake("^[A-Za-z0-9+/]{86}==$", "is an account key alone; write AccountName=...;AccountKey=..."),
            new Mistake("^[a-z0-9-]+\\.table\\.[a-z0-9.]+(/|$)", "is an address without https:// before it"));

    private PastedText() {}

    /** Completes "The connection string ...", for a text that could not be read as one. */
    static Optional<String> explain(String text) {
        return MISTAKES.stream()
                .filter(mistake -> mistake.pattern.matcher(text).find())
                .map(Mistake::advice)
                .findFirst();
    }
}
