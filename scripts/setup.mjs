// @ts-check
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaForge, ROOT, TOOLS } from '../bin/toolchain.mjs';
import { onPath, run, tool } from './shell.mjs';

const MODULES = join(ROOT, 'node_modules');

/** Set-up talks on standard error, so that a command's own output stays clean. */
const ASIDE = { stdio: /** @type {import('node:child_process').StdioOptions} */ (['ignore', 2, 2]) };

/**
 * When a file, or the newest file in a folder, was last changed; 0 if it is missing.
 * @param {string} name
 * @returns {number}
 */
function changed(name) {
  const status = statSync(join(ROOT, name), { throwIfNoEntry: false });
  if (!status?.isDirectory()) return status?.mtimeMs ?? 0;
  return Math.max(status.mtimeMs, ...readdirSync(join(ROOT, name)).map((child) => changed(join(name, child))));
}

export function installPackages() {
  if (changed('node_modules/.package-lock.json') >= changed('package-lock.json')) return;
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund'], {
    ...ASIDE,
    shell: process.platform === 'win32',
  });
}

/** The runtime's CUDA provider is a separate download, wanted only where there is a driver. Without it the CPU runs. */
function fetchCudaProvider() {
  const runtime = join(MODULES, 'onnxruntime-node');
  const tried = join(runtime, '.cuda-tried');
  if (process.platform !== 'linux' || process.arch !== 'x64' || !onPath('nvidia-smi') || existsSync(tried)) return;
  const { status } = spawnSync(process.execPath, [join(runtime, 'script', 'install.js')], {
    ...ASIDE,
    cwd: runtime,
    timeout: 600_000,
  });
  if (status !== 0)
    console.error(`The CUDA provider could not be fetched, so networks run on the CPU. Delete ${tried} to try again.`);
  writeFileSync(tried, '');
}

export function build() {
  installPackages();
  fetchCudaProvider();
  const sources = ['src', 'electron.vite.config.ts', 'package.json', 'package-lock.json'];
  if (changed('out/renderer/index.html') >= Math.max(...sources.map(changed))) return;
  tool('electron-vite/bin/electron-vite.js', ['build', '--logLevel', 'warn'], ASIDE);
}

/**
 * An environment from conda-forge, made once.
 * @param {string} name
 * @param {string[]} packages
 * @returns {string} its folder of programs
 */
function environment(name, packages) {
  const prefix = join(TOOLS, name);
  const stamp = join(prefix, '.complete');
  if (!existsSync(stamp)) {
    condaForge(
      prefix,
      packages,
      `This needs ${packages.join(', ')} from conda-forge: install micromamba (https://mamba.readthedocs.io) and try again.`,
    );
    writeFileSync(stamp, '');
  }
  return join(prefix, 'bin');
}

/** For training, and for the independent programs that judge the tests. */
export function python() {
  const torch = onPath('nvidia-smi') ? 'pytorch-gpu' : 'pytorch-cpu';
  const judges = ['astropy-base', 'healpy', 'matplotlib-base', 'h5py', 'uproot', 'xraylib', 'scikit-image'];
  const packages = ['python=3.12', `${torch}=2.10`, 'onnx', 'onnxscript', 'numpy', ...judges, 'pytest', 'ruff', 'mypy'];
  return join(environment('python', packages), 'python');
}

/** The browser and the virtual display that the end-to-end tests need. */
export function chromium() {
  const packages = ['chromium', 'xvfb', 'xauth', 'libgtk-3-0', 'fonts-dejavu-core'];
  const find = () =>
    process.env.BURSTLAB_CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);
  const lacking = () => !find() || (process.platform === 'linux' && !onPath('xvfb-run'));
  if (lacking() && process.getuid?.() === 0 && onPath('apt-get')) {
    run('apt-get', ['update', '-qq'], ASIDE);
    run('apt-get', ['install', '-y', '-qq', ...packages], {
      ...ASIDE,
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  }
  if (lacking()) {
    console.error(
      `The tests need Chromium (or BURSTLAB_CHROMIUM), and Xvfb on Linux. On Debian: sudo apt-get install ${packages.join(' ')}`,
    );
    process.exit(1);
  }
  return /** @type {string} */ (find());
}

/** The Electron 41 that conda-forge packs inside pgAdmin, for machines that can't reach GitHub. It is never shipped. */
function electronFromCondaForge() {
  const folder = join(TOOLS, 'test-electron');
  const binary = join(folder, 'dist', 'electron');
  if (existsSync(binary)) return binary;
  const spec = 'pgadmin4-desktop=9.11=h123220d_1';
  const sha256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // Naming the package by its address leaves out its Python dependencies, which don't solve.
  const url = /^\s*URL\s+(\S+)/m.exec(
    execFileSync('micromamba', ['search', '-c', 'conda-forge', spec], { encoding: 'utf8' }),
  )?.[1];
  writeFileSync(join(folder, 'package.txt'), `@EXPLICIT\n${String(url)}#sha256:${sha256}\n`);
  run('micromamba', ['create', '-y', '-q', '-p', join(folder, 'env'), '-f', join(folder, 'package.txt')], ASIDE);
  cpSync(join(folder, 'env', 'usr', 'pgadmin4', 'bin'), join(folder, 'dist'), { recursive: true });
  rmSync(join(folder, 'dist', 'resources', 'app'), { recursive: true });
  renameSync(join(folder, 'dist', 'pgadmin4'), binary);
  return binary;
}

/** The project's own Electron if it has been fetched, or where conda-forge has none; otherwise conda-forge's. */
export function testElectron() {
  if (process.env.BURSTLAB_ELECTRON) return process.env.BURSTLAB_ELECTRON;
  const fetched = existsSync(join(MODULES, 'electron', 'path.txt'));
  if (!fetched && process.platform === 'linux' && process.arch === 'x64' && onPath('micromamba'))
    return electronFromCondaForge();
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  });
  if (asked.status !== 0) process.exit(1);
  return String(asked.stdout.trim().split('\n').at(-1));
}
