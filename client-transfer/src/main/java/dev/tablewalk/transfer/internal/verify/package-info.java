/** The verify job. */
package dev.tablewalk.transfer.internal.verify;
