const [MINUS, POINT, ZERO] = ['-', '.', '0'].map((character) => character.charCodeAt(0));

/** Whole numbers of this many digits are exact, as are their powers of ten, so one division rounds as `Number` does. */
const EXACT_DIGITS = 15;
const POWERS = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Fills `into` from a line that holds that many plain numbers and nothing else, without cutting it up. False for any other. */
export function readPlainNumbers(line: string, separator: string, into: Float64Array): boolean {
  const between = separator.charCodeAt(0);
  const { length } = line;
  let at = 0;
  for (let cell = 0; cell < into.length; cell++, at++) {
    if (at >= length) return false;
    const start = at;
    const negative = line.charCodeAt(at) === MINUS;
    let whole = 0;
    let digits = 0;
    let beforePoint = -1;
    for (at += Number(negative); at < length; at++) {
      const code = line.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        whole = 10 * whole + (code - ZERO);
        digits++;
      } else if (code === between) break;
      else if (code === POINT && beforePoint < 0) beforePoint = digits;
      else digits += EXACT_DIGITS + 1;
    }
    if (digits === 0) return false;
    if (digits <= EXACT_DIGITS) {
      const size = beforePoint < 0 ? whole : whole / POWERS[digits - beforePoint];
      into[cell] = negative ? -size : size;
    } else {
      const text = line.slice(start, at);
      into[cell] = Number(text);
      if (!Number.isFinite(into[cell]) || (into[cell] === 0 && text.trim() === '')) return false;
    }
  }
  return at === length + 1;
}
