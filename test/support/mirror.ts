import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { getCACertificates } from 'node:tls';
import manifest from '../../package.json' with { type: 'json' };
import { written } from './files.ts';
import { scratch } from './folders.ts';

export const PROVIDER_FILES = ['cuda', 'shared', 'tensorrt'].map((name) => `libonnxruntime_providers_${name}.so`);

/** Where a runtime's folder keeps them. */
export const PROVIDER_FOLDER = 'onnxruntime-node/bin/napi-v6/linux/x64';

/** This PATH, on a machine with an NVIDIA driver. */
export function withDriver(path = process.env.PATH) {
  const folder = scratch();
  chmodSync(written('nvidia-smi', '#!/bin/sh\n', folder), 0o755);
  return `${folder}${delimiter}${path}`;
}

function zipped(files: [name: string, text: string][]): Buffer {
  const zip = new (createRequire(import.meta.resolve('onnxruntime-node'))('adm-zip'))();
  for (const [name, text] of files) zip.addFile(name, Buffer.from(text), '', 0o755);
  return zip.toBuffer();
}

function selfSigned() {
  const [key, cert] = ['key', 'cert'].map((name) => join(scratch(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key: readFileSync(key, 'utf8'), cert: readFileSync(cert, 'utf8') };
}

/**
 * A loopback server in place of NuGet and of Electron's releases, and the variables that point set-up to it. Its CUDA
 * provider is text, and its Electron a script that starts the tests' own, open to a debugger.
 */
export async function startMirror() {
  const electron = zipped([
    ['electron', `#!/bin/sh\nexec '${process.env.BURSTLAB_ELECTRON}' --disable-gpu --remote-debugging-port=0 "$@"\n`],
  ]);
  const electronName = `electron-v${manifest.devDependencies.electron}-${process.platform}-${process.arch}.zip`;
  const mirror = { requests: 0, fault: null as 'down' | 'cut' | 'incomplete' | null };
  const certificate = selfSigned();
  const server = createServer(certificate, ({ url = '', headers }, response) => {
    mirror.requests++;
    if (mirror.fault === 'down') return response.writeHead(503).end();
    if (url.endsWith(electronName)) return response.end(electron);
    if (url.endsWith('SHASUMS256.txt'))
      return response.end(`${createHash('sha256').update(electron).digest('hex')} *${electronName}\n`);
    if (url.endsWith('.json')) {
      const resources = [{ '@type': 'PackageBaseAddress/3.0.0', '@id': `https://${headers.host}/` }];
      const versions = [manifest.peerDependencies['onnxruntime-node']];
      return response.setHeader('content-type', 'application/json').end(JSON.stringify({ resources, versions }));
    }
    if (mirror.fault === 'cut') return response.write('PK', () => response.destroy());
    const names = mirror.fault === 'incomplete' ? PROVIDER_FILES.slice(0, 1) : PROVIDER_FILES;
    response.end(zipped(names.map((name) => [`runtimes/linux-x64/native/${name}`, name])));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const env = {
    BURSTLAB_NUGET_URL: `${url}index.json`,
    ELECTRON_MIRROR: url,
    electron_use_remote_checksums: '1',
    NODE_EXTRA_CA_CERTS: written('trusted.pem', [...getCACertificates('extra'), certificate.cert].join('\n')),
  };
  return Object.assign(mirror, { env });
}
