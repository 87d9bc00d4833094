import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BURSTLAB, commandLine } from './cli.ts';
import { scratch } from './folders.ts';

const mounting = (folder: string) => ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=1m disk "$0" && echo && cat', folder];

/** It takes Linux, with user namespaces. */
export const canMountDisks = spawnSync('unshare', mounting(scratch()), { stdio: 'ignore' }).status === 0;

/** A real file system of 1 MiB, in a mount namespace of its own, and a command line whose home it is. */
export async function smallDisk() {
  const home = scratch();
  const holder = spawn('unshare', mounting(home));
  await once(holder.stdout, 'data');
  const outside = `/proc/${holder.pid}/root${home}`;
  const filler = join(outside, 'filler');
  return {
    cli: commandLine(home, {}, ['nsenter', `-t${holder.pid}`, '-U', '-m', '--preserve-credentials', ...BURSTLAB]),
    /** The home folder, as this process reaches it. */
    outside,
    fill() {
      const { bavail, bsize } = statfsSync(outside);
      writeFileSync(filler, Buffer.alloc(bavail * bsize));
    },
    empty: () => rmSync(filler),
    [Symbol.dispose]: () => void holder.stdin.end(),
  };
}
