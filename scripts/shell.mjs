// @ts-check
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from '../bin/toolchain.mjs';

/** Set-up talks on standard error, so that a command's own output stays clean. */
export const ASIDE = { stdio: /** @type {import('node:child_process').StdioOptions} */ (['ignore', 2, 2]) };

/**
 * Runs a program in the checkout, and stops with its status if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (error) console.error(`${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs a script from node_modules under this Node.
 * @param {string} script
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function tool(script, args, options) {
  run(process.execPath, [join(ROOT, 'node_modules', script), ...args], options);
}

/**
 * Runs npm on one folder, with no install scripts. An npm that is installing Burstlab passes its options down; those
 * that say where and how to install are dropped.
 * @param {string} command
 * @param {string} folder
 */
export function npm(command, folder) {
  const inherited = /^npm_config_(global|location|allow_scripts|install_strategy|omit|workspaces?)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  const options = { ...ASIDE, cwd: folder, env, shell: true };
  run(`npm ${command} --ignore-scripts --no-audit --no-fund --loglevel=error`, [], options);
}

export const SOURCES = ['src', 'electron.vite.config.ts', 'package.json', 'tsconfig.json'];

/**
 * Builds a folder's sources into its `out`.
 * @param {string} folder
 */
export function compile(folder) {
  const script = join(folder, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js');
  run(process.execPath, [script, 'build', '--logLevel', 'warn'], { ...ASIDE, cwd: folder });
}

/**
 * @param {string} program
 * @returns {string | undefined}
 */
export function onPath(program) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** @param {string} folder */
export function writable(folder) {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
