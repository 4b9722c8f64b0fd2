/**
 * The door through which Tablewalk's own modules use the core. It is not API: it changes without notice, so all the Tablewalk jars
 * of a program must have one version.
 */
package dev.tablewalk.spi;
