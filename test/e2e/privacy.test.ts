import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/cli.ts';
import { ROOT, SAMPLE, scratch } from '../support/folders.ts';
import { inElectron, saveSample } from '../support/windows.ts';

/** A new user, with none of the variables that turn the runtime's telemetry off. */
function newUser() {
  const HOME = scratch();
  const unset = Object.keys(process.env).filter((name) =>
    /^(XDG_CACHE_HOME|ORT_.*|CI|.*_CI|TF_BUILD|GITHUB_ACTIONS|TRAVIS|JENKINS_URL|BUILDKITE)$/.test(name),
  );
  return {
    env: { HOME, ...Object.fromEntries(unset.map((name) => [name, undefined])) },
    telemetry: join(HOME, '.cache', 'Microsoft'),
  };
}

it('runs a network from the command line with no telemetry', async () => {
  const { env, telemetry } = newUser();
  const cli = commandLine(scratch(), env);
  expect((await cli.one('localize', SAMPLE, '--method', 'comptonunet')).model).not.toBeNull();
  expect((await cli.run('doctor')).status).toBe(0);
  expect(existsSync(telemetry)).toBe(false);
});

it('runs a network in the window with no telemetry, and asks no server for anything', async () => {
  const { env, telemetry } = newUser();
  const log = join(scratch(), 'requests.json');
  const flags = [`--log-net-log=${log}`, '--host-resolver-rules=MAP * ~NOTFOUND'];
  {
    await using window = await inElectron(scratch(), env, undefined, [...flags, ROOT]);
    await saveSample(window.page, 1);
  }
  expect(JSON.parse(readFileSync(log, 'utf8')).events.filter(({ params }: any) => params?.url)).toEqual([]);
  expect(existsSync(telemetry)).toBe(false);
});
