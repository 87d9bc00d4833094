// @ts-check
// Runs the runtime's own download script, which can't be awaited, and turns its outcome into an exit status.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stop } from '../bin/toolchain.mjs';

const runtime = process.argv[2];
const require = createRequire(join(runtime, 'script', 'install.js'));
const { feeds, manifests, requirements } = require('./install-metadata.js');
const files = requirements['linux/x64'].flatMap((/** @type {string} */ name) =>
  Object.keys(manifests[`linux/x64:${name}`]),
);

process.on('uncaughtException', (error) => stop(error.message || String(error)));
process.on('beforeExit', () => {
  const arrived = (/** @type {string} */ file) => existsSync(join(runtime, 'bin', 'napi-v6', 'linux', 'x64', file));
  if (!files.every(arrived)) stop('the download was cut short');
});

feeds.nuget.index = process.env.BURSTLAB_NUGET_URL ?? feeds.nuget.index;
// Without this the script does nothing under an npm script.
process.env.ONNXRUNTIME_NODE_INSTALL = 'true';
require('./install.js');
