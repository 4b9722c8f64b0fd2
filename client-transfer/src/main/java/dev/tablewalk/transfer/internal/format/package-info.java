/** What a file format must do. Rows arrive through a {@code RowSource} and leave through a {@code RowSink}, whatever the format. */
package dev.tablewalk.transfer.internal.format;
