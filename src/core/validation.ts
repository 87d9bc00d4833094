import type { z } from 'zod';
import { InputError, messageOf } from './errors.ts';

/** Checks `value` against a schema. The error names the first faulty field, as in boxes[3].size[0]. */
export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const field = path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${String(step)}`));
  throw new InputError(path.length ? `${field.join('')}: ${message}` : message);
}

export function parseJson<T>(schema: z.ZodType<T>, text: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`not valid JSON: ${messageOf(error)}`);
  }
  return validated(schema, value);
}
