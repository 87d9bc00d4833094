#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';
import { requireNode } from './toolchain.mjs';

await requireNode();
const cli = new URL('../out/main/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Burstlab is not built yet: run `npm run build`.');
  process.exit(1);
}
module.enableCompileCache();
await import(cli.href);
