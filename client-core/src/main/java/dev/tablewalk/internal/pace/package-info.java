/**
 * How fast jobs may send. Each service has one {@code PaceController}, which all its jobs share through a {@code JobPace} each.
 * {@code RateLaw} decides the rate from what is refused, and {@code RateGate} turns that rate into times of leaving and sizes of pages.
 * Single calls do not come here.
 */
@NullMarked
package dev.tablewalk.internal.pace;

import org.jspecify.annotations.NullMarked;
