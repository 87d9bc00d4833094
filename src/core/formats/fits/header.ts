import { InputError } from '../../errors.ts';

export const BLOCK_BYTES = 2880;
export const CARD_BYTES = 80;

export type CardValue = string | number | boolean;
export type Cards = Record<string, CardValue | undefined>;

/** FITS reals may have a D for the exponent's E. */
export function parseReal(text: string): number {
  return text.trim() === '' ? NaN : Number(text.replace(/d/i, 'e'));
}

/** The keyword and value of a card; undefined for commentary and for a keyword without a value. */
export function parseCard(card: string): [string, CardValue] | undefined {
  if (card[8] !== '=') return undefined;
  const keyword = card.slice(0, 8).trim().toUpperCase();
  const quoted = /^\s*'((?:[^']|'')*)'/.exec(card.slice(9));
  if (quoted) return [keyword, quoted[1].replaceAll("''", "'").trim()];
  const text = card.slice(9).split('/')[0].trim();
  if (text === '') return undefined;
  if (text === 'T' || text === 'F') return [keyword, text === 'T'];
  return [keyword, Number.isNaN(parseReal(text)) ? text : parseReal(text)];
}

function formatValue(value: CardValue): string {
  if (typeof value === 'boolean') return (value ? 'T' : 'F').padStart(20);
  if (typeof value === 'number')
    return String(value)
      .replace(/^(-?\d+)e/, '$1.0e')
      .toUpperCase()
      .padStart(20);
  const escaped = value.replace(/[^ -~]/g, '?').replaceAll("'", "''");
  const fitted = /^(?:[^']|'')*/.exec(escaped.slice(0, CARD_BYTES - 12))?.[0] ?? '';
  return `'${fitted.padEnd(8)}'`;
}

/** Text is cut to fit its card, and characters outside ASCII become question marks. */
export function formatHeader(cards: Cards): Uint8Array {
  const lines = Object.entries(cards).flatMap(([keyword, value]) =>
    value === undefined ? [] : [`${keyword.padEnd(8)}= ${formatValue(value)}`],
  );
  const text = [...lines, 'END'].map((line) => line.padEnd(CARD_BYTES)).join('');
  return new TextEncoder().encode(text.padEnd(padded(text.length)));
}

export function padded(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

/** Some missions write numbers as strings, so those count. */
export function numberCard(cards: Cards, keyword: string): number | undefined {
  const value = cards[keyword];
  if (value === undefined || value === '') return undefined;
  const number = typeof value === 'number' ? value : parseReal(String(value));
  if (!Number.isFinite(number)) throw new InputError(`the FITS keyword ${keyword} is "${String(value)}", not a number`);
  return number;
}

export function textCard(cards: Cards, keyword: string): string {
  return String(cards[keyword] ?? '');
}

export function sizeCard(cards: Cards, keyword: string, fallback?: number): number {
  const size = numberCard(cards, keyword) ?? fallback;
  if (size === undefined || !Number.isSafeInteger(size) || size < 0) {
    throw new InputError(`the FITS keyword ${keyword} is missing or is not a size`);
  }
  return size;
}
