/** What the tests of several modules share. */
@NullMarked
package dev.tablewalk.support;

import org.jspecify.annotations.NullMarked;
