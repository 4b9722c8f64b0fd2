/** A small order service on Spring Boot, to copy from. */
@NullMarked
package dev.tablewalk.examples.shop;

import org.jspecify.annotations.NullMarked;
