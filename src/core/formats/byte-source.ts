import { closeSync, createReadStream, fstatSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, gunzipSync } from 'node:zlib';
import { inFile, InputError, messageOf } from '../errors.ts';

/** Event files shrink about sixfold. Sky maps shrink a thousandfold, but to no more than about 400 MB. */
const GUNZIPPED = { base: 2 ** 29, ratio: 30, mostInMemory: 2 ** 31 };

/** A larger gzip file of events is expanded on disk, so that it isn't in memory beside its columns. */
const SMALL_GZIP_BYTES = 2 ** 23;

const STEP_BYTES = 2 ** 20;

/** Bytes that can be read in pieces, so that a large file needn't be in memory beside its columns. */
export interface ByteSource {
  size: number;
  /** Fewer than `length` bytes come back at the end. They are valid until the next call. */
  read(offset: number, length: number): Uint8Array;
}

export function bytesSource(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

type OpenSource = ByteSource & Disposable;

function descriptorSource(descriptor: number, size: number): OpenSource {
  let buffer = Buffer.allocUnsafeSlow(0);
  return {
    size,
    read(offset, length) {
      const wanted = Math.max(0, Math.min(length, size - offset));
      if (buffer.length < wanted) buffer = Buffer.allocUnsafeSlow(wanted);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, wanted, offset));
    },
    [Symbol.dispose]() {
      closeSync(descriptor);
    },
  };
}

const OPEN_FAULTS: Partial<Record<string, string>> = { ENOENT: 'no such file', EACCES: 'no permission to read it' };

function openPlain(path: string): OpenSource {
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    throw new InputError(OPEN_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
  }
  const status = fstatSync(descriptor);
  if (status.isFile() && status.size > 0) return descriptorSource(descriptor, status.size);
  closeSync(descriptor);
  throw new InputError(status.isFile() ? 'the file is empty' : 'it is not a file');
}

function isGzip(source: ByteSource): boolean {
  const magic = source.read(0, 2);
  return magic[0] === 0x1f && magic[1] === 0x8b;
}

function gunzipLimit({ size }: ByteSource): number {
  return GUNZIPPED.base + GUNZIPPED.ratio * size;
}

function gunzipFault(error: unknown, limit: number): InputError {
  if (error instanceof RangeError) {
    return new InputError(
      `it expands past the limit of ${Math.round(limit / 2 ** 20)} MiB for a gzip file of its size; gunzip it first`,
    );
  }
  return new InputError(
    error instanceof Error && 'syscall' in error
      ? `it can't be expanded in ${tmpdir()} (${error.message}); make room there, or set TMPDIR`
      : `its gzip data are truncated or damaged (${messageOf(error)})`,
  );
}

function gunzipInMemory(source: ByteSource): ByteSource {
  const limit = Math.min(GUNZIPPED.mostInMemory, gunzipLimit(source));
  try {
    if (source.size >= limit) throw new RangeError();
    return bytesSource(gunzipSync(source.read(0, source.size), { maxOutputLength: limit, chunkSize: STEP_BYTES }));
  } catch (error) {
    throw gunzipFault(error, limit);
  }
}

/** The expanded file has no name, so it goes when it is closed, even by a crash. */
async function gunzipOnDisk(path: string, limit: number): Promise<OpenSource> {
  let [descriptor, size] = [-1, 0];
  try {
    const expanded = join(tmpdir(), `burstlab-${crypto.randomUUID()}`);
    descriptor = openSync(expanded, 'wx+', 0o600);
    unlinkSync(expanded);
    await pipeline(
      createReadStream(path, { highWaterMark: STEP_BYTES }),
      createGunzip({ chunkSize: STEP_BYTES }),
      async (chunks: AsyncIterable<Buffer>) => {
        for await (const chunk of chunks) {
          if ((size += chunk.length) > limit) throw new RangeError();
          writeFileSync(descriptor, chunk);
        }
      },
    );
    return descriptorSource(descriptor, size);
  } catch (error) {
    if (descriptor >= 0) closeSync(descriptor);
    throw gunzipFault(error, limit);
  }
}

/** Opens a file, plain or gzipped, for a `using` declaration. */
export function openSource(path: string): OpenSource {
  const plain = openPlain(path);
  if (!isGzip(plain)) return plain;
  using packed = plain;
  const source = gunzipInMemory(packed);
  if (source.size === 0) throw new InputError('the file is empty');
  return { ...source, [Symbol.dispose]() {} };
}

/** As `openSource`, for a file that may be too large for memory. */
export async function openLargeSource(path: string): Promise<OpenSource> {
  using plain = openPlain(path);
  return isGzip(plain) && plain.size > SMALL_GZIP_BYTES
    ? await gunzipOnDisk(path, gunzipLimit(plain))
    : openSource(path);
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
