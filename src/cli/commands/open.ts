import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { ROOT } from '../../main/paths.ts';
import { warn } from '../output.ts';
import { serveWorkstation } from './serve.ts';

const DOWNLOAD_MS = 600_000;

/** The binary is fetched when first wanted, so it is asked for in a process that can be given up on. */
function electronBinary(): string | undefined {
  if (process.env.BURSTLAB_ELECTRON) return [process.env.BURSTLAB_ELECTRON].find(existsSync);
  const asked = spawnSync(process.execPath, [join(ROOT, 'scripts', 'electron.mjs')], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: DOWNLOAD_MS,
  });
  return asked.status === 0 ? asked.stdout.trim() : undefined;
}

/** Returns the reason if the window could not be used. */
async function openWindow(files: string[]): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  const binary = electronBinary();
  if (!binary) return "Electron's binary is not installed and could not be fetched";
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(binary, [...flags, ROOT, ...files], { stdio: 'inherit' });
  process.once('SIGTERM', () => child.kill());
  const [status, signal] = (await once(child, 'exit')) as [number | null, string | null];
  return status === 0 || signal === 'SIGINT' || signal === 'SIGTERM'
    ? null
    : `Electron stopped with ${signal ?? `status ${String(status)}`}`;
}

export const open = new Command('open')
  .description('open the workstation in a window, or in a browser where that is not possible')
  .argument('[files...]')
  .action(async (given: string[]) => {
    const files = given.map((file) => resolve(file));
    const obstacle = await openWindow(files);
    if (obstacle === null) return;
    warn(`${obstacle}, so the workstation is served to a browser.`);
    await serveWorkstation(0, files);
  });
