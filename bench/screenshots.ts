import { join } from 'node:path';
import { ROOT } from '../src/main/paths.ts';
import { commandLine } from '../test/support/cli.ts';
import { button, goTo, inElectron, openFiles, settled } from '../test/support/windows.ts';

/** Retakes the pictures in the docs. */
export async function screenshots(): Promise<void> {
  const cli = commandLine();
  const faulty = await cli.simulate(
    10,
    '--flux 3 --margin 300 --fault hot:front-px-py:10,20,0=3 --fault dead:rear-mx-my --fault gain:front-mx-my=1.08',
  );
  const { page, close } = await inElectron(cli.home);
  const take = async (name: string, ready: string) => {
    await page.getByText(ready).first().waitFor();
    await settled(page);
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    await page.screenshot({ path: join(ROOT, 'docs', 'figures', `${name}.png`) });
  };
  await button(page, 'Open the sample').click();
  await take('burst', 'RA, Dec (ICRS)');
  await button(page, 'Dark theme').click();
  await goTo(page, 'Methods');
  await take('methods', 'Signal to noise');
  await button(page, 'Light theme').click();
  await goTo(page, 'Detector');
  await openFiles(page, faulty);
  await take('detector', 'front-px-py:10,20,0');
  await close();
}
