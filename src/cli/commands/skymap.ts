import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { openSource, parseFile } from '../../core/formats/byte-source.ts';
import { readSkyMap } from '../../core/formats/healpix-reader.ts';
import { encodeMultiOrderMap } from '../../core/formats/healpix-writer.ts';
import { writeAtomically } from '../../core/formats/write-file.ts';
import { argMax } from '../../core/math/arrays.ts';
import { fromLonLat, toLonLat } from '../../core/sky/directions.ts';
import { combineMaps } from '../../core/sky/map-algebra.ts';
import { CredibleRegions, tileCentre, type SkyMap } from '../../core/sky/sky-map.ts';
import { degrees, threeFigures } from '../../core/wording.ts';
import { jsonOption, number, overwriteOption, path, several } from '../options.ts';
import { print, reportFiles, type Report } from '../output.ts';

function describe(map: SkyMap, at?: number[]): Report {
  const regions = new CredibleRegions(map);
  const [ra, dec] = toLonLat(tileCentre(map.uniq[argMax(map.densityPerSr)]));
  const [area50, area90] = [regions.areaDeg2(0.5), regions.areaDeg2(0.9)];
  const level = at && regions.levelAt(fromLonLat(at[0], at[1]));
  const text = `peak at ${degrees(ra)}, ${degrees(dec)}; ${threeFigures(area50)} deg² (50 %), ${threeFigures(area90)} deg² (90 %)`;
  return {
    fields: { ra, dec, area50, area90, level },
    text: level === undefined ? text : `${text}; the position is at the ${(100 * level).toFixed(1)} % level`,
    warnings: [],
  };
}

export const skymap = new Command('skymap').description("HEALPix probability maps, Burstlab's or anyone's");

skymap
  .command('info')
  .description('the peak and the credible areas')
  .argument('<files...>')
  .option('--at <ra dec...>', 'also give the credible level of this position', several(number))
  .addOption(jsonOption())
  .action((files: string[], { at, json }: { at?: number[]; json?: boolean }) => {
    if (at && (at.length !== 2 || Math.abs(at[1]) > 90)) throw new InputError('--at takes an RA and a Dec, in degrees');
    const read = (file: string) => {
      using source = openSource(file);
      return readSkyMap(source);
    };
    return reportFiles(
      files,
      { json, threads: 1 },
      (file) => Promise.try(read, file),
      (map) => describe(map, at),
    );
  });

skymap
  .command('combine')
  .description('multiply independent maps of one source')
  .argument('<files...>')
  .requiredOption('--out <file>', 'a multi-order map', path)
  .addOption(overwriteOption())
  .addOption(jsonOption())
  .action((files: string[], { out, overwrite, json }: { out: string; overwrite?: boolean; json?: boolean }) => {
    if (new Set(files.map(path)).size < files.length)
      throw new InputError('a map that is given twice would count twice');
    const map = combineMaps(files.map((file) => parseFile(file, readSkyMap)));
    writeAtomically(out, encodeMultiOrderMap(map, {}), { overwrite });
    const { fields, text } = describe(map);
    print(json, { skymap: out, ...fields }, () => `${out}: ${text}`);
  });
