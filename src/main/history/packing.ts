import { gunzipSync, gzipSync } from 'node:zlib';

const ARRAY_TYPES = { float32: Float32Array, float64: Float64Array };

interface PackedArray {
  packed: keyof typeof ARRAY_TYPES;
  base64: string;
}

/** Gzipped JSON, in which a typed array is its little-endian bytes, so that it comes back exactly. */
export function pack(value: unknown): Buffer {
  const text = JSON.stringify(value, (_, each: unknown) => {
    if (!(each instanceof Float32Array || each instanceof Float64Array)) return each;
    const base64 = Buffer.from(each.buffer, each.byteOffset, each.byteLength).toString('base64');
    return { packed: each instanceof Float32Array ? 'float32' : 'float64', base64 } satisfies PackedArray;
  });
  return gzipSync(text, { level: 1 });
}

export function unpack(bytes: Uint8Array): unknown {
  return JSON.parse(gunzipSync(bytes).toString(), (_, each: unknown) => {
    if (typeof each !== 'object' || each === null || !('packed' in each)) return each;
    const { packed, base64 } = each as PackedArray;
    return new ARRAY_TYPES[packed](new Uint8Array(Buffer.from(base64, 'base64')).buffer);
  });
}
