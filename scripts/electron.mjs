// @ts-check
// As a program, prints the path of Electron's binary.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stop, TOOLS } from '../bin/toolchain.mjs';
import { providePackages, VERSIONS } from './packages.mjs';

/** Electron keeps its binary inside its package, so an installed Burstlab, which may be read-only, has it in the cache. */
export function electronBinary() {
  const [folder] = providePackages(['electron'], join(TOOLS, `electron-${VERSIONS.electron}`));
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, 'path.txt'))) {
    console.error("Fetching Electron's binary");
    const { status, stderr } = spawnSync(process.execPath, [join(folder, 'install.js')], { encoding: 'utf8' });
    if (status !== 0) stop(stderr.trim().split('\n')[0]);
  }
  return /** @type {string} */ (createRequire(import.meta.url)(folder));
}

if (process.argv[1] === import.meta.filename) console.log(electronBinary());
