/**
 * What the service and the library accept. {@code ServiceLimits} is the one place for the service's numbers and its
 * rules on names and keys, in this module and in those built on it. The testkit keeps its own reading on purpose.
 */
package dev.tablewalk.internal.limits;
