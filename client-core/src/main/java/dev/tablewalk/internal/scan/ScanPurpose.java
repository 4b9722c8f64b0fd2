package dev.tablewalk.internal.scan;

/**
 * What is done with a scan's rows, so that one job's checkpoint cannot pass for another's.
 *
 * @param stored enters the fingerprint in checkpoints, so it never changes
 * @param harmless whether doing it all again does no harm
 */
public record ScanPurpose(String stored, boolean harmless) {
    public static final ScanPurpose READ = new ScanPurpose("", false);
    public static final ScanPurpose COUNT = new ScanPurpose("", true);
    public static final ScanPurpose UPDATE = new ScanPurpose("update", false);
    public static final ScanPurpose DELETE = new ScanPurpose("delete", true);

    public static ScanPurpose copyTo(String place) {
        return new ScanPurpose("copy to " + place, false);
    }
}
