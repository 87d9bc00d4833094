import { tabulate } from '../math/arrays.ts';

/** The file's times, or an even spread over one second where it has none or they are all the same. */
export function usableTimes(time: Float64Array | undefined, count: number): { time: Float64Array; timeless: boolean } {
  if (time?.some((each) => each !== time[0])) return { time, timeless: false };
  return { time: tabulate(count, (row) => row / count), timeless: true };
}
