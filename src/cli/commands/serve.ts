import { Command } from 'commander';
import { number } from '../options.ts';

export async function serveWorkstation(port = 0): Promise<void> {
  const { startServer } = await import('../../main/server.ts');
  const { url } = await startServer(port);
  process.stdout.write(`Burstlab is at ${url}\n`);
}

export const serve = new Command('serve')
  .description('serve the workstation to a browser on this machine, or through an SSH tunnel')
  .option('--port <n>', 'default: any free one', number)
  .action(({ port }: { port?: number }) => serveWorkstation(port));
