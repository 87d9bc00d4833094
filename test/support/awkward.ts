/** A formula, markup, both quotes and SQL. It can be a file's name, and fits on a FITS card. */
export const AWKWARD = `=A1 <img src=x onerror=alert(1)> "q" '); DROP TABLE results`;
