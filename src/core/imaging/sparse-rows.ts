/** The entries of a row that are not zero: the first `length` of `indices` and `values`. */
export interface SparseRow {
  length: number;
  indices: Int32Array;
  values: Float32Array;
}

export function emptyRow(capacity: number): SparseRow {
  return { length: 0, indices: new Int32Array(capacity), values: new Float32Array(capacity) };
}

export function rowTimes({ length, indices, values }: SparseRow, vector: Float64Array): number {
  let total = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    total +=
      values[i] * vector[indices[i]] +
      values[i + 1] * vector[indices[i + 1]] +
      (values[i + 2] * vector[indices[i + 2]] + values[i + 3] * vector[indices[i + 3]]);
  }
  for (; i < length; i++) total += values[i] * vector[indices[i]];
  return total;
}

export function addRow({ length, indices, values }: SparseRow, factor: number, vector: Float64Array): void {
  let i = 0;
  for (; i + 3 < length; i += 4) {
    vector[indices[i]] += factor * values[i];
    vector[indices[i + 1]] += factor * values[i + 1];
    vector[indices[i + 2]] += factor * values[i + 2];
    vector[indices[i + 3]] += factor * values[i + 3];
  }
  for (; i < length; i++) vector[indices[i]] += factor * values[i];
}

/** 128 MB. */
const MOST_ENTRIES = 2 ** 24;

/** Keeps the rows that `compute` gives, which may reuse its arrays. Those that don't fit are computed each time. */
export function keptRows(compute: (row: number) => SparseRow, room = MOST_ENTRIES): (row: number) => SparseRow {
  const kept: (SparseRow | undefined)[] = [];
  return (row) => {
    const known = kept[row];
    if (known) return known;
    const made = compute(row);
    const { length, indices, values } = made;
    if (length > room) return made;
    room -= length;
    return (kept[row] = { length, indices: indices.slice(0, length), values: values.slice(0, length) });
  };
}
