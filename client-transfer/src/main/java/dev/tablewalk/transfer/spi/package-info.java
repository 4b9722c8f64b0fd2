/** What tablewalk-sql provides to this library. It is not for applications, and may change in any release. */
package dev.tablewalk.transfer.spi;
