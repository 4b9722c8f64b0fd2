package dev.tablewalk.support;

import java.util.Map;

/** What users copy from Azure's portal. A test may build a client from these, but must send nothing. */
public final class PortalAddresses {
    private static final String SIGNED = "?sv=2022-11-02&sp=r&sig=S3cret%3D";
    private static final String STORAGE = "https://shop.table.core.windows.net/";

    /** Each, and the endpoint that it means. */
    public static final Map<String, String> WORKING = Map.of(
            STORAGE + SIGNED, STORAGE,
            STORAGE + "orders" + SIGNED + "&tn=orders", STORAGE,
            " " + STORAGE + "orders()" + SIGNED, STORAGE);

    /** Each, and words of the advice that it must get. */
    public static final Map<String, String> REFUSED = Map.of(
            STORAGE,
            "no credential",
            STORAGE + "orders",
            "no credential",
            "https://shop.table.cosmos.azure.com:443/",
            "no credential",
            "shop.table.core.windows.net",
            "https://",
            "https://shop.blob.core.windows.net/" + SIGNED,
            ".table. in its place",
            "https://shop.documents.azure.com:443/",
            ".table.cosmos.",
            "https://portal.azure.com/#@shop/resource/subscriptions/1/storageAccounts/shop/overview",
            "a page of the portal");

    private PortalAddresses() {}
}
