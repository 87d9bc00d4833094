import { Command } from 'commander';
import type { Finding } from '../../core/detector/health.ts';
import { findingText, partText } from '../../core/detector/wording.ts';
import { InputError } from '../../core/errors.ts';
import { withFindings, withLineGains } from '../../core/detector/corrections.ts';
import { withError } from '../../core/wording.ts';
import { Store } from '../../main/history/database.ts';
import { saveCalibration } from '../../main/history/documents.ts';
import { calibrationOf, sourceOf, withReadingOptions, type ReadingOptions } from '../analysis-options.ts';
import { overwriteOption, path, positive } from '../options.ts';
import { reportFiles } from '../output.ts';

interface Options extends ReadingOptions {
  reference?: string;
  line?: number;
  save?: string;
  overwrite?: boolean;
}

function findingLine(finding: Finding): string {
  return `\n  ${finding.kind.padEnd(5)}${partText(finding)}: ${findingText(finding)}`;
}

export const health = withReadingOptions(new Command('health'))
  .description('find hot and dead pixels and modules, and gain shifts')
  .argument('<files...>')
  .option('--reference <file>', 'a run of the healthy detector to compare with', path)
  .option('--line <keV>', "fit a calibration line for each module's gain and resolution", positive)
  .option('--save <name>', 'save the masks and gains as a calibration')
  .addOption(overwriteOption())
  .action(async (files: string[], options: Options) => {
    const { reference = null, line, save } = options;
    if (save !== undefined && files.length > 1) throw new InputError('--save takes its calibration from one file');
    const calibration = calibrationOf(options);
    await reportFiles(
      files,
      options,
      async (file, analyst) => {
        const request = { source: sourceOf(file, options), calibration };
        return {
          ...(await analyst.run('health', { ...request, reference })),
          lines: line ? await analyst.run('lineFits', { ...request, lineKev: line }) : undefined,
        };
      },
      (fields) => {
        const { findings, liveS, lines = [] } = fields;
        const corrected = withLineGains(
          withFindings(calibration, line ? findings.filter(({ kind }) => kind !== 'gain') : findings),
          lines,
        );
        if (save !== undefined) saveCalibration(new Store(), { ...corrected, name: save }, options.overwrite ?? false);
        const fits = lines.map(({ box, fit }) =>
          fit
            ? `\n  line ${box}: gain ${withError(fit.gain, fit.gainError)}, FWHM ${withError(100 * fit.fwhm, 100 * fit.fwhmError)} %`
            : `\n  line ${box}: not seen`,
        );
        const text = `${findings.length || 'no'} findings in ${liveS.toFixed(0)} s${findings.map(findingLine).join('')}${fits.join('')}`;
        return { fields, text, warnings: [] };
      },
    );
  });
