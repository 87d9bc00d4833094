import { describe, expect, it } from 'vitest';
import { written } from '../support/files.ts';
import { SAMPLE, SAMPLE_TRUTH, scratch } from '../support/folders.ts';
import { skyOffset } from '../support/positions.ts';
import { button, drop, goTo, inBrowser, inElectron, openFiles, panel, settled } from '../support/windows.ts';

describe.each([
  ['Electron', inElectron],
  ['Chromium', inBrowser],
])('the main job in %s', (_, start) => {
  it('goes from an event file to a position that is still there after a restart', async () => {
    const home = scratch();
    const first = await start(home);
    let position: string;
    try {
      const { page } = first;
      await openFiles(page, written('empty.fits', ''));
      await page.getByRole('alert').getByText('empty.fits: the file is empty').waitFor();
      await button(page, 'Dismiss').click();
      await drop(page, SAMPLE);
      const duration = page.getByRole('group', { name: 'Duration' });
      const t90 = async () => Number(/T90\s*([\d.]+)/.exec(await duration.innerText())![1]);
      const found = await t90();
      expect(Math.abs(found - SAMPLE_TRUTH.t90)).toBeLessThan(2);

      const handle = (await page.getByRole('slider', { name: 'Source stop' }).boundingBox())!;
      await page.mouse.move(handle.x + 5, handle.y + 60);
      await page.mouse.down();
      await page.mouse.move(handle.x - 100, handle.y + 60, { steps: 6 });
      await page.mouse.up();
      await expect.poll(t90).toBeLessThan(found - 2);

      await page.getByLabel('Method', { exact: true }).selectOption('comptonunet');
      await button(page, 'Localize and save').click();
      await button(page, 'Saved as 1').waitFor();
      await settled(page);
      const result = await panel(page, 'Position').innerText();
      expect(result).toMatch(/comptonunet-\S+, run on (CPU|CUDA)/);
      position = /RA, Dec \(ICRS\)\s*(.*)/.exec(result)![1];
      const [ra, dec] = position.split(',').map(parseFloat);
      expect(skyOffset({ ra, dec }, SAMPLE_TRUTH)).toBeLessThan(2.5);
      for (const name of ['Light curve', 'Sky map', 'Compton image', 'Pinhole image'])
        expect(await page.getByRole('img', { name }).isVisible(), name).toBe(true);
      expect(first.errors).toEqual([]);
    } finally {
      await first.close();
    }

    const second = await start(home);
    try {
      await goTo(second.page, 'History');
      await second.page.getByRole('row', { name: /sample-burst/ }).dblclick();
      expect(await panel(second.page, 'Position').innerText()).toContain(position);
      expect(second.errors).toEqual([]);
    } finally {
      await second.close();
    }
  });
});
