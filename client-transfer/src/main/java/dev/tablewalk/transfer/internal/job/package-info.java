/** What all jobs share: their settings and events, the rows that they take, and their checkpoints. */
package dev.tablewalk.transfer.internal.job;
