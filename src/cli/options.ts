import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Interval } from '../core/events/intervals.ts';
import type { Mapping } from '../core/formats/tables/mapping.ts';
import type { Part } from '../core/instrument/calibration.ts';

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function positive(text: string): number {
  if (number(text) <= 0) throw new InvalidArgumentError('It must be above 0.');
  return number(text);
}

export function count(text: string): number {
  if (!Number.isInteger(positive(text))) throw new InvalidArgumentError('It must be a whole number.');
  return number(text);
}

export function interval(text: string): Interval {
  const ends = text.split(':');
  if (ends.length !== 2 || number(ends[0]) >= number(ends[1])) {
    throw new InvalidArgumentError('It must be two ascending numbers with a colon between them.');
  }
  return [number(ends[0]), number(ends[1])];
}

/** NAME for a box or a segment, or NAME:I,J,K for a pixel. */
export function part(text: string): Part {
  const match = /^([^:]+)(?::(\d+),(\d+),(\d+))?$/.exec(text);
  if (!match) throw new InvalidArgumentError('It must be a segment, a box, or a pixel as BOX:I,J,K.');
  return {
    box: match[1],
    pixel: match.at(2) === undefined ? undefined : [Number(match[2]), Number(match[3]), Number(match[4])],
  };
}

/** ROLE=COLUMN:UNIT, with commas between. */
export function mapping(text: string): Mapping {
  const entries = text.split(',').map((entry) => {
    const match = /^\s*(\w+)\s*=\s*([^:]+?)\s*(?::\s*(\S+)\s*)?$/.exec(entry);
    if (!match) throw new InvalidArgumentError(`"${entry}" must be ROLE=COLUMN:UNIT, as in x1=2:mm.`);
    return [match[1].toLowerCase(), { column: match[2], unit: match.at(3) ?? '' }] as const;
  });
  return Object.fromEntries(entries);
}

/** Lets an option be repeated, or take several values. */
export function several<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier) => [...(earlier ?? []), parse(text)];
}

export function path(text: string): string {
  return resolve(text);
}

export const jsonOption = () => new Option('--json', 'print one JSON object a line');
export const overwriteOption = () => new Option('--overwrite', 'replace files that exist');
export const threadsOption = () =>
  new Option('--threads <n>', 'processes to use (default: one a core)').argParser(count);
export const instrumentOption = () =>
  new Option('--instrument <file>', 'an instrument file, not the default one').argParser(path);

export function angle(text: string): number {
  if (number(text) < 1 || number(text) > 180) throw new InvalidArgumentError('It must be from 1 to 180 degrees.');
  return number(text);
}
