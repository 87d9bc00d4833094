// @ts-check
// Builds the clone that npm makes of a git URL.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../bin/toolchain.mjs';
import { build } from './setup.mjs';

/** In a global install, npm links its temporary clone into place by mistake, unpacks into that, and then deletes it. */
function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: preparingClone } = process.env;
  if (!prefix || preparingClone || !/git-clone\w+$/.test(ROOT)) return;
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'burstlab');
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(target) !== ROOT) return;
  unlinkSync(target);
  mkdirSync(target);
}

unlinkTemporaryClone();
build();
