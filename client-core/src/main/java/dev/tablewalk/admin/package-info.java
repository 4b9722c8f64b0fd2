/** Shared access signatures, stored access policies and the account's properties. */
package dev.tablewalk.admin;
