/** The export job. */
package dev.tablewalk.transfer.internal.export;
