export type CsvValue = string | number | boolean | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe, which keeps it text. */
function cell(value: CsvValue): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function formatCsv(header: readonly string[], rows: CsvValue[][]): string {
  return [header, ...rows].map((row) => `${row.map(cell).join(',')}\n`).join('');
}
