import { execFile, execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { ROOT, scratch } from './folders.ts';

export const BIN = join(ROOT, 'bin', 'burstlab.mjs');

/** A program and its first arguments. */
export const BURSTLAB = [process.execPath, BIN];

/** The command line, with a home folder of its own. `json` holds what it printed for --json. */
export function commandLine(home = scratch(), env = {}, [program, ...first] = BURSTLAB) {
  const options = { env: { ...process.env, ...env, BURSTLAB_HOME: home }, maxBuffer: 2 ** 28 };
  const run = (...args: (string | number)[]) =>
    new Promise<{ status: number; stdout: string; stderr: string; json: any[] }>((resolve) => {
      execFile(program, [...first, ...args.map(String)], options, (error, stdout, stderr) => {
        const json = args.includes('--json')
          ? stdout
              .split('\n')
              .filter(Boolean)
              .map((line) => JSON.parse(line))
          : [];
        resolve({ status: Number(error?.code ?? 0), stdout, stderr, json });
      });
    });
  /** The one object that a successful command prints. */
  const one = async (...args: (string | number)[]) => {
    const { status, stderr, json } = await run(...args, '--json');
    if (status !== 0) throw new Error(stderr);
    return json[0];
  };
  /** Simulates one run and gives its file. */
  const simulate = async (duration: number, options = '') => {
    const folder = scratch();
    await one('simulate', '--out', folder, '--durations', duration, ...options.split(' ').filter(Boolean));
    return join(folder, `${duration}s-000.fits`);
  };
  /** For a command that goes on until it is stopped. */
  const start = (...args: string[]) => spawn(program, [...first, ...args], options);
  /** The ids in the history. */
  const saved = async (): Promise<number[]> => (await run('history', 'list', '--json')).json.map(({ id }) => id);
  return { home, run, one, simulate, start, saved };
}

export type CommandLine = ReturnType<typeof commandLine>;

/** Asks one of the independent Python programs in test/judges, which answer in JSON. */
export function judge(script: string, action: string, ...args: (string | number)[]) {
  const python = process.env.BURSTLAB_PYTHON ?? join(ROOT, '.tools', 'python', 'bin', 'python');
  const path = join(ROOT, 'test', 'judges', `${script}.py`);
  return JSON.parse(
    execFileSync(python, [path, action, ...args.map(String)], { encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );
}
