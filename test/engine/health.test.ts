import { describe, expect, it } from 'vitest';
import { commandLine } from '../support/cli.ts';

const cli = commandLine();
const tenMinutes = (options: string) => cli.simulate(600, `--flux 0 --margin 0 ${options}`);
const faults = async (...args: string[]) =>
  (await cli.one('health', ...args)).findings
    .map(({ kind, box, pixel }: any) => [kind, box, pixel].join(' ').trim())
    .sort();

describe('health, on ten minutes of background', () => {
  it.each(['--seed 1', '--seed 2 --earth 90 30 --drift 0.3', '--seed 3 --earth 20 100'])(
    'finds nothing in a healthy detector (%s)',
    async (options) => {
      expect(await faults(await tenMinutes(options))).toEqual([]);
    },
  );

  it('is not misled by a bright burst', async () => {
    expect(await faults(await cli.simulate(20, '--flux 100 --margin 290'))).toEqual([]);
  });

  it('finds each fault and nothing else, and nothing once they are masked and corrected', async () => {
    const given = [
      'hot:front-px-py:10,20,0=3',
      'hot:side-my:0,0,7=3',
      'hot:rear-px-my:5,5,1=3',
      'dead:rear-mx-my',
      'dead:bgo-bottom',
      'dead:front-mx-py:30,31,0',
      'gain:front-mx-my=0.94',
    ];
    const file = await tenMinutes(given.map((fault) => `--fault ${fault}`).join(' '));
    expect(await faults(file, '--save', 'night')).toEqual(
      given.map((fault) => fault.split('=')[0].replaceAll(':', ' ')).sort(),
    );
    expect(await faults(file, '--calibration', 'night')).toEqual([]);
    expect((await cli.run('health', file, '--save', 'night')).stderr).toContain('already exists');
  });

  it('sees a shift of a whole segment only against a reference run', async () => {
    const [shifted, reference] = [await tenMinutes('--fault gain:front=1.06'), await tenMinutes('--seed 2')];
    expect(await faults(shifted)).toEqual([]);
    const { findings } = await cli.one('health', shifted, '--reference', reference);
    expect(findings.map(({ box, gain }: any) => [box.slice(0, 5), gain])).toEqual(
      new Array(4).fill(['front', expect.closeTo(1.06, 1.5)]),
    );
  });

  it('finds a hot module', async () => {
    expect(await faults(await tenMinutes('--fault hot:rear-px-py=30'))).toEqual(['hot rear-px-py']);
  });
});

it("fits a line for each module's gain and resolution", async () => {
  const { lines } = await cli.one(
    'health',
    await cli.simulate(60, '--line 662 --flux 200 --theta 0 --margin 0 --fault gain:rear-px-py=1.1'),
    '--line',
    662,
  );
  for (const { box, fit } of lines.filter((line: any) => /front|rear/.test(line.box))) {
    expect(Math.abs(fit.gain - (box === 'rear-px-py' ? 1.1 : 1)), box).toBeLessThan(0.006);
    expect(Math.abs(fit.fwhm - 0.075), box).toBeLessThan(0.008);
  }
  expect((await cli.one('health', await tenMinutes(''), '--line', 662)).lines.filter(({ fit }: any) => fit)).toEqual(
    [],
  );
});
