/** The copy job. */
package dev.tablewalk.transfer.internal.copy;
