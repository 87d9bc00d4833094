/** A fault in what the user supplied. Its message is written for them, and says what to change. */
export class InputError extends Error {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error with the file's name in front, if it is about the input. */
function aboutFile(name: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;
}

export function inFile<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw aboutFile(name, error);
  }
}

/** For a promise's `catch`: it names the file in the error, as `inFile` does. */
export function blameFile(name: string): (error: unknown) => never {
  return (error) => {
    throw aboutFile(name, error);
  };
}

/** For `catch`, where a refusal is an outcome and any other error is still a bug. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof InputError) return null;
  throw error;
}
