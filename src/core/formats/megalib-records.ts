import { dirname, resolve } from 'node:path';
import { inFile, InputError } from '../errors.ts';
import { openSource, textOf } from './byte-source.ts';

export const MAX_INCLUDE_DEPTH = 8;
export const MAX_INCLUDED_FILES = 5000;

/** One event's lines, each as its keyword and the rest. */
export interface MegalibRecord {
  lines: [keyword: string, rest: string][];
  /** The line number of its SE. */
  line: number;
  /** It ends where the file does, so it may have been cut off. */
  last: boolean;
}

export function isMegalib(head: string): boolean {
  return (
    /^\s*type\s+(tra|sim|evta)\b/im.test(head) ||
    /^SE\s*[\r\n]+\s*(ET|ID|TI)\s/m.test(head) ||
    /^IN\s+\S+\.(tra|sim|evta)\b/m.test(head)
  );
}

/** Visits the events of a MEGAlib file and of those that it includes. The header and the closing EN may be missing. */
export function eachRecord(
  path: string,
  text: string,
  visit: (record: MegalibRecord) => void,
  above: string[] = [],
  seen = new Set<string>(),
): void {
  let record: MegalibRecord | undefined;
  let line = 0;
  const end = () => {
    if (record) visit(record);
    record = undefined;
  };
  for (const [, keyword, rest] of text.matchAll(/^[ \t]*(\S*)[ \t]*(.*)$(?:\r\n)?/gm)) {
    line++;
    if (keyword === 'SE' || keyword === 'EN' || keyword === 'IN') end();
    if (keyword === 'SE') record = { lines: [], line, last: false };
    else if (keyword !== 'IN') record?.lines.push([keyword, rest]);
    else {
      const included = resolve(dirname(path), rest.trim());
      if (above.length >= MAX_INCLUDE_DEPTH)
        throw new InputError(`its includes nest deeper than the limit of ${MAX_INCLUDE_DEPTH}`);
      if (seen.has(included) || [...above, resolve(path)].includes(included))
        throw new InputError(`${rest.trim()} is included twice`);
      if (seen.add(included).size > MAX_INCLUDED_FILES)
        throw new InputError(`it includes more than the limit of ${MAX_INCLUDED_FILES} files`);
      inFile(`included file ${rest.trim()}`, () => {
        using source = openSource(included);
        eachRecord(included, textOf(source), visit, [...above, resolve(path)], seen);
      });
    }
  }
  // Without a final line end, even a line that parses may have lost digits.
  if (record && !/[\r\n]\s*$/.test(text.slice(-100)))
    record.lines = record.lines.filter(([keyword], i, all) => i < all.length - 1 || keyword !== 'TI');
  if (record) record.last = true;
  end();
}

/** The first `count` numbers after a keyword, or null if there is no such line. */
export function numbersAfter(record: MegalibRecord, keyword: string, count: number): number[] | null {
  const rest = record.lines.find(([each]) => each === keyword)?.[1];
  return rest === undefined ? null : parseNumbers(record, keyword, rest.trim().split(/\s+/), count);
}

export function parseNumbers(record: MegalibRecord, keyword: string, words: string[], count: number): number[] {
  const numbers = words.slice(0, count).map((word) => (word.trim() ? Number(word) : NaN));
  if (numbers.length < count || !numbers.every(Number.isFinite)) {
    throw new InputError(`the event at line ${record.line} has a ${keyword} line without its ${count} numbers`);
  }
  return numbers;
}

export function required(record: MegalibRecord, keyword: string, count: number): number[] {
  const numbers = numbersAfter(record, keyword, count);
  if (!numbers) throw new InputError(`the event at line ${record.line} has no ${keyword} line`);
  return numbers;
}
