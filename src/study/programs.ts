import { spawnSync } from 'node:child_process';
import { InputError } from '../core/errors.ts';

/** Runs a program on this terminal. Each option that has a value follows `args` as --name=value. */
export function runProgram(
  program: string,
  args: string[],
  options: Record<string, string | number | null | undefined>,
): void {
  const given = Object.entries(options).flatMap(([name, value]) => (value == null ? [] : `--${name}=${value}`));
  const { status, error } = spawnSync(program, [...args, ...given], { stdio: 'inherit' });
  if (status !== 0) throw new InputError(error?.message ?? `${args[0]} stopped; run the study again to go on`);
}
