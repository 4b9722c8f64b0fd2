/**
 * Small tools for text, which depend on nothing else here. {@code Text} keeps other people's text harmless in messages,
 * terminals and URLs. {@code Times} spells dates as the service does. {@code Envelope} is the checksummed frame that
 * cursors, pieces and checkpoints are stored in.
 */
package dev.tablewalk.internal.text;
