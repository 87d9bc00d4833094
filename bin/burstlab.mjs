#!/usr/bin/env node
import module from 'node:module';
import { completeInstall } from '../scripts/complete.mjs';
import { requireNode } from './toolchain.mjs';

await requireNode();
completeInstall();
module.enableCompileCache();
await import('../out/main/cli.js');
