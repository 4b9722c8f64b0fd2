package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;

/** The retired azure-storage can encrypt a row's values on the client. It ties each to the row's keys and to its own name. */
public final class ClientEncryption {
    /** What it adds to such a row. */
    public static final String METADATA = "_ClientEncryptionMetadata1";

    private ClientEncryption() {}

    /** Whether this property of such a row may be needed to decrypt it. Encrypted values are stored as Binary. */
    public static boolean covers(String name, Object value) {
        return value instanceof byte[] || name.startsWith("_ClientEncryptionMetadata");
    }

    public static JobProblem refusal() {
        return new JobProblem(
                Reason.ENCRYPTED_ROWS,
                "azure-storage encrypted the row, and with new keys or names it could never be decrypted. Read and write it with that SDK");
    }
}
