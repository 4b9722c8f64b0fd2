/** Auto-configuration for Spring Boot. Start at {@link dev.tablewalk.spring.TablewalkAutoConfiguration}. */
@NullMarked
package dev.tablewalk.spring;

import org.jspecify.annotations.NullMarked;
