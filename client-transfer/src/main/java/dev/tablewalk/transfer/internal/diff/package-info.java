/** The one comparison of two sorted sides, behind verify, sync, restore and an incremental backup. */
package dev.tablewalk.transfer.internal.diff;
