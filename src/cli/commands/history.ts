import { Command } from 'commander';
import { writeAtomically } from '../../core/formats/write-file.ts';
import { degrees, summaryLines, threeFigures } from '../../core/wording.ts';
import { Store } from '../../main/history/database.ts';
import { historyCsv } from '../../main/history/history-csv.ts';
import { History } from '../../main/history/history.ts';
import { count, jsonOption, overwriteOption } from '../options.ts';
import { print } from '../output.ts';

export const history = new Command('history').description('saved localizations');

history
  .command('list')
  .description('all of them, the oldest first')
  .addOption(jsonOption())
  .action(({ json }: { json?: boolean }) => {
    for (const entry of new History(new Store()).list()) {
      const { id, method, ra, dec, theta, phi, t90, file } = entry;
      const position = ra === null ? `θ ${degrees(theta)} φ ${degrees(phi)}` : `RA ${degrees(ra)} Dec ${degrees(dec)}`;
      print(json, entry, () => [id, method, position, `T90 ${threeFigures(t90)} s`, file].join('\t'));
    }
  });

history
  .command('show')
  .description('one of them, with its settings and versions')
  .argument('<id>', 'from the list', count)
  .addOption(jsonOption())
  .action((id: number, { json }: { json?: boolean }) => {
    const { entry, source, settings, provenance } = new History(new Store()).get(id);
    print(json, { ...entry, source, settings, provenance }, () =>
      [['File', entry.file], ['SHA-256', provenance.fileSha256], ['Method', entry.method], ...summaryLines(entry)]
        .map(([label, value]) => `${label.padEnd(19)}${value}`)
        .join('\n'),
    );
  });

history
  .command('export')
  .description('all of them, as CSV')
  .argument('<file>')
  .addOption(overwriteOption())
  .action((file: string, { overwrite }: { overwrite?: boolean }) => {
    writeAtomically(file, historyCsv(new History(new Store()).list()), { overwrite });
  });
