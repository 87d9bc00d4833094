import { availableParallelism } from 'node:os';
import { range } from '../../core/math/arrays.ts';
import { localAnalyst, nodeLaunch, ProcessAnalyst, type Analyst } from './analyst.ts';

/**
 * Does `work` for every item on up to `threads` processes, and hands the outputs to `deliver` in the items' order. The
 * first failure stops it all.
 */
export async function inParallel<Item, Output>(
  items: readonly Item[],
  threads: number | undefined,
  work: (item: Item, analyst: Analyst) => Promise<Output>,
  deliver: (output: Output, index: number) => void,
): Promise<void> {
  const count = Math.min(threads ?? availableParallelism(), items.length);
  const analysts =
    count > 1 ? range(count).map(() => new ProcessAnalyst(nodeLaunch({ BURSTLAB_THREADS: '1' }))) : [localAnalyst];
  const finished = new Map<number, Output>();
  let [started, delivered] = [0, 0];
  try {
    await Promise.all(
      analysts.map(async (analyst) => {
        while (started < items.length) {
          const index = started++;
          finished.set(index, await work(items[index], analyst));
          for (; finished.has(delivered); delivered++) {
            deliver(finished.get(delivered) as Output, delivered);
            finished.delete(delivered);
          }
        }
      }),
    );
  } finally {
    started = items.length;
    for (const analyst of analysts) analyst.close();
  }
}
