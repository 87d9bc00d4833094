// @ts-check
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ROOT, stop } from '../bin/toolchain.mjs';
import { npm, writable } from './shell.mjs';

/** @param {string} folder */
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const MANIFEST = manifestIn(ROOT);
export const VERSIONS = { ...MANIFEST.dependencies, ...MANIFEST.devDependencies };

/**
 * Makes `target` whole or not at all: installs packages in a folder beside it, and keeps the part of that
 * folder which `finish` returns.
 * @param {string} target
 * @param {string[]} names
 * @param {(folder: string) => string} finish
 */
export function makeFromPackages(target, names, finish) {
  if (!writable(dirname(target)))
    stop(`Set-up is not finished, and can't write in ${dirname(target)}. Run burstlab once as that folder's owner.`);
  const folder = mkdtempSync(join(dirname(target), '.staging-'));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  process.once('exit', discard);
  const dependencies = Object.fromEntries(names.map((name) => [name, VERSIONS[name]]));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies }));
  npm('install', folder);
  const made = finish(folder);
  try {
    renameSync(made, target);
  } catch (error) {
    // Another command may have finished first.
    if (!existsSync(target)) throw error;
  }
  discard();
}

/**
 * The package that the build would import under this name, if it has this version.
 * @param {string} name
 * @param {string} version
 */
function importable(name, version) {
  const places = createRequire(join(ROOT, 'out', 'main', 'cli.js')).resolve.paths(name) ?? [];
  const nearest = places.map((place) => join(place, name)).find((folder) => existsSync(folder));
  return nearest && manifestIn(nearest).version === version ? nearest : undefined;
}

/**
 * The folders of packages, at the versions that Burstlab was tested with. Those that the build can't import are
 * installed under `home`, and `trim` may remove what is not needed of them.
 * @param {string[]} names
 * @param {string} home
 * @param {(modules: string) => void} [trim]
 */
export function providePackages(names, home, trim) {
  const modules = join(home, 'node_modules');
  const found = names.map((name) => importable(name, VERSIONS[name]));
  const missing = names.filter((_, i) => !found[i]);
  if (missing.length > 0 && !existsSync(modules)) {
    console.error(`Installing ${missing.join(' and ')} into ${home}`);
    mkdirSync(home, { recursive: true });
    makeFromPackages(modules, missing, (folder) => {
      trim?.(join(folder, 'node_modules'));
      return join(folder, 'node_modules');
    });
  }
  return names.map((name, i) => found[i] ?? join(modules, name));
}
