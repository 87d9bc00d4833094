import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT, scratch } from './folders.ts';

export const BIN = join(ROOT, 'bin', 'burstlab.mjs');

/** The command line, with a home folder of its own. `json` holds what it printed for --json. */
export function commandLine(home = scratch(), env = {}) {
  const options = { env: { ...process.env, BURSTLAB_HOME: home, ...env }, maxBuffer: 2 ** 28 };
  const run = (...args: (string | number)[]) =>
    new Promise<{ status: number; stdout: string; stderr: string; json: any[] }>((resolve) => {
      execFile(process.execPath, [BIN, ...args.map(String)], options, (error, stdout, stderr) => {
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
  return { home, run, one, simulate };
}

/** Asks one of the independent Python programs in test/judges, which answer in JSON. */
export function judge(script: string, action: string, ...args: (string | number)[]) {
  const python = process.env.BURSTLAB_PYTHON ?? join(ROOT, '.tools', 'python', 'bin', 'python');
  const path = join(ROOT, 'test', 'judges', `${script}.py`);
  return JSON.parse(
    execFileSync(python, [path, action, ...args.map(String)], { encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );
}
