import { Command } from 'commander';
import { number } from '../options.ts';

/** The page opens the `files` that its address names. */
export async function serveWorkstation(port = 0, files: string[] = []): Promise<void> {
  const { startServer } = await import('../../main/server.ts');
  const { url } = await startServer(port);
  const named = new URLSearchParams(files.map((file) => ['open', file]));
  process.stdout.write(`Burstlab is at ${url}${files.length ? `#${named.toString()}` : ''}\n`);
}

export const serve = new Command('serve')
  .description('serve the workstation to a browser on this machine, or through an SSH tunnel')
  .option('--port <n>', 'default: any free one', number)
  .action(({ port }: { port?: number }) => serveWorkstation(port));
