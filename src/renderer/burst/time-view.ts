import { computed, ref, watch } from 'vue';
import { intersection, span, widened, width, type Interval } from '../../core/events/intervals.ts';
import { clamp } from '../../core/math/arrays.ts';
import { toUtc } from '../../core/sky/clock.ts';
import { archived, overview, timeOrigin } from '../workspace/workspace.ts';

const NARROWEST_S = 0.002;

/** All the time that can be shown. */
export const extent = computed((): Interval => {
  const edges = archived.value?.snapshot.plot.edges;
  return edges ? [edges[0], edges[edges.length - 1]] : overview.value ? span(overview.value.gti) : [0, 1];
});

/** The stretch that the light curve shows, on the file's time axis. */
export const timeView = ref<Interval>([0, 1]);

export function setTimeView(wanted: Interval): void {
  const size = clamp(width(wanted), Math.min(NARROWEST_S, width(extent.value)), width(extent.value));
  const start = clamp(wanted[0], extent.value[0], extent.value[1] - size);
  timeView.value = [start, start + size];
}

export function zoomTime(factor: number, about: number): void {
  const [start, stop] = timeView.value;
  if (factor > 1 || stop - start > NARROWEST_S)
    setTimeView([about - (about - start) * factor, about + (stop - about) * factor]);
}

export function showWindow(window: Interval): void {
  setTimeView(intersection([widened(window, Math.max(2 * width(window), 1))], [extent.value]).at(0) ?? extent.value);
}

watch(
  () => extent.value.join(),
  () => {
    const first = overview.value?.bursts.at(0)?.window;
    if (first && width(first) < width(extent.value) / 30) showWindow(first);
    else setTimeView(extent.value);
  },
  { immediate: true, flush: 'sync' },
);

export const timeAxisName = computed(() => {
  const clock = archived.value?.snapshot.clock ?? overview.value?.clock;
  const utc = clock
    ? ` (${toUtc(clock, timeOrigin.value)
        .replace('T', ' ')
        .replace(/(\.000)?Z/, ' UTC')})`
    : '';
  return timeOrigin.value || clock ? `Seconds since TIME ${timeOrigin.value}${utc}` : "Seconds on the file's time axis";
});
