package dev.tablewalk.examples;

import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Unique;
import java.util.Optional;
import java.util.UUID;

/** The README's example of a unique value. */
final class SignUp {
    // snippet: member
    record Member(@PartitionKey UUID id, @Unique String email) {}
    // end

    private SignUp() {}

    static Optional<Member> register(MappedTable<Member> members, String email) {
        // snippet: signUp
        members.insert(new Member(UUID.randomUUID(), email)); // UniqueValueException if it is taken
        Optional<Member> found = members.findBy(Field.of(Member::email), email);
        // end
        return found;
    }
}
