import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { inFile, InputError, messageOf } from '../errors.ts';

/** Event files shrink about sixfold. Sky maps shrink a thousandfold, but to no more than about 400 MB. */
const GUNZIPPED = { base: 2 ** 29, ratio: 30, most: 2 ** 31 };

/** Bytes that can be read in pieces, so that a large file needn't be in memory beside its columns. */
export interface ByteSource {
  size: number;
  /** Fewer than `length` bytes come back at the end. They are valid until the next call. */
  read(offset: number, length: number): Uint8Array;
}

export function bytesSource(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

function descriptorSource(descriptor: number, size: number): ByteSource {
  let buffer = Buffer.allocUnsafeSlow(0);
  return {
    size,
    read(offset, length) {
      const wanted = Math.max(0, Math.min(length, size - offset));
      if (buffer.length < wanted) buffer = Buffer.allocUnsafeSlow(wanted);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, wanted, offset));
    },
  };
}

function gunzipped(source: ByteSource): ByteSource {
  const limit = Math.min(GUNZIPPED.most, GUNZIPPED.base + GUNZIPPED.ratio * source.size);
  const tooLarge = new InputError(
    `it expands past the limit of ${Math.round(limit / 2 ** 20)} MiB for a gzip file of its size; gunzip it first`,
  );
  if (source.size >= limit) throw tooLarge;
  try {
    return bytesSource(gunzipSync(source.read(0, source.size), { maxOutputLength: limit, chunkSize: 2 ** 20 }));
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge;
    throw new InputError(`its gzip data are truncated or damaged (${messageOf(error)})`);
  }
}

const OPEN_FAULTS: Partial<Record<string, string>> = { ENOENT: 'no such file', EACCES: 'no permission to read it' };

/** Opens a file, plain or gzipped, for a `using` declaration. */
export function openSource(path: string): ByteSource & Disposable {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    throw new InputError(OPEN_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
  const close = () => {
    closeSync(descriptor);
  };
  try {
    const status = fstatSync(descriptor);
    if (!status.isFile()) throw new InputError('it is not a file');
    const plain = descriptorSource(descriptor, status.size);
    const magic = plain.read(0, 2);
    const source = magic[0] === 0x1f && magic[1] === 0x8b ? gunzipped(plain) : plain;
    if (source.size === 0) throw new InputError('the file is empty');
    return { ...source, [Symbol.dispose]: close };
  } catch (error) {
    close();
    throw error;
  }
}

/** The text of a source, or of its first `length` bytes. */
export function textOf(source: ByteSource, length = source.size): string {
  const limit = 500 * 2 ** 20;
  if (length > limit)
    throw new InputError(`it is larger than the limit of ${limit / 2 ** 20} MiB for text files; split it`);
  return new TextDecoder().decode(source.read(0, length));
}

/** Parses a file, naming it in any error. */
export function parseFile<T>(path: string, parse: (source: ByteSource) => T): T {
  return inFile(path, () => {
    using source = openSource(path);
    return parse(source);
  });
}

export function parseTextFile<T>(path: string, parse: (text: string) => T): T {
  return parseFile(path, (source) => parse(textOf(source)));
}
