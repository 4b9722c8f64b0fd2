/** Groups of flags that several commands share, as picocli mixins. Each turns its flags into a library's settings. */
@NullMarked
package dev.tablewalk.cli.option;

import org.jspecify.annotations.NullMarked;
