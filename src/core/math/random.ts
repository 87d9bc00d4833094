import { createHash } from 'node:crypto';
import { randomNormal, randomPoisson } from 'd3-random';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { tabulate } from './arrays.ts';

/** Away from zero, -ln u is read from a table, to 0.00003: photon transport needs millions a second. */
const LOG_STEPS = 2048;
const MINUS_LOG = tabulate(LOG_STEPS + 1, (step) => -Math.log(step / LOG_STEPS));

/** A stream of random numbers named by its key. Different keys give independent streams, however alike they look. */
export class Random {
  private readonly generator;
  readonly normal: () => number;

  constructor(...key: (string | number)[]) {
    const digest = createHash('sha256').update(JSON.stringify(key)).digest();
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
    this.normal = randomNormal.source(() => this.uniform())();
  }

  /** Strictly between 0 and 1. */
  uniform(): number {
    return (this.generator.next() + 2147483648.5) / 4294967296;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.uniform();
  }

  /** From 0 to count - 1. */
  integer(count: number): number {
    return Math.floor(count * this.uniform());
  }

  exponential(): number {
    const at = this.uniform() * LOG_STEPS;
    const step = at | 0;
    return step < LOG_STEPS / 32
      ? -Math.log(at / LOG_STEPS)
      : MINUS_LOG[step] + (at - step) * (MINUS_LOG[step + 1] - MINUS_LOG[step]);
  }

  poisson(mean: number): number {
    return mean > 0 ? randomPoisson.source(() => this.uniform())(mean)() : 0;
  }
}
