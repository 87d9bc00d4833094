import { intersection, liveTime, span, union, widened, width, type Interval } from '../events/intervals.ts';
import type { Episode } from './trigger.ts';

/** Episodes with less quiet than this between them may belong to one burst. */
const LONGEST_QUIET_S = 100;

/** Real backgrounds have steps and swells. Below this significance a long episode, or one far weaker than the burst, may be one. */
const SURE_SIGMA = 8;
const LONG_S = 30;
const FAR_WEAKER = 5;

/** With no data on one side, it could as well be a step in the background. */
function isCutOff({ interval }: Episode, gti: Interval[]): boolean {
  const [before, after] = widened(interval, width(interval) / 8);
  const sides: Interval[] = [
    [before, interval[0]],
    [interval[1], after],
  ];
  return sides.some((side) => liveTime(intersection(gti, [side])) < width(side) / 2);
}

/**
 * Gathers episodes into bursts round the most convincing ones, and gives them in that order. A doubtful episode joins a
 * burst only if it touches it or lies close, since one wrongly joined would stretch T90 over all the time between.
 */
export function groupEpisodes(episodes: Episode[], gti: Interval[]): Episode[][] {
  const credit = new Map(episodes.map((episode) => [episode, episode.sigma / (isCutOff(episode, gti) ? 3 : 1)]));
  const sigma = (episode: Episode) => credit.get(episode) as number;
  let left = episodes.toSorted((a, b) => sigma(b) - sigma(a));
  const groups: Episode[][] = [];
  while (left.length) {
    const group = [left[0]];
    for (let size = 0; size < group.length;) {
      size = group.length;
      const whole = span(union(group.map(({ interval }) => interval)));
      left = left.filter((episode) => !group.includes(episode));
      for (const episode of left) {
        const { interval } = episode;
        const gap = Math.max(interval[0] - whole[1], whole[0] - interval[1]);
        const swell = sigma(episode) < SURE_SIGMA && width(interval) > LONG_S;
        const minor = sigma(episode) < Math.min(SURE_SIGMA, sigma(group[0]) / FAR_WEAKER);
        if (gap < (swell ? 1e-6 : minor ? Math.min(width(whole), LONGEST_QUIET_S) : LONGEST_QUIET_S))
          group.push(episode);
      }
    }
    groups.push(group);
  }
  return groups;
}
