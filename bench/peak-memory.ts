import { existsSync, readFileSync } from 'node:fs';

/** The peak resident memory in the text of a Linux process's status, in MB. */
export function peakMbIn(status: string): number | null {
  const kib = /VmHWM:\s*(\d+)/.exec(status)?.[1];
  return kib ? (1024 * Number(kib)) / 1e6 : null;
}

export function peakMbOf(pid: number): number | null {
  const path = `/proc/${pid}/status`;
  return existsSync(path) ? peakMbIn(readFileSync(path, 'utf8')) : null;
}

const REPORT = `process.on('exit', () => console.error(process.getBuiltinModule('fs').readFileSync('/proc/self/status', 'utf8')))`;

/** The environment in which Node prints its status on standard error as it exits. */
export const REPORTING_ENV =
  process.platform === 'linux' ? { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT)}` } : {};
