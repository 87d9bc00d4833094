import { nextTick } from 'vue';
import { partText } from '../../core/detector/wording.ts';
import { summaryLines } from '../../core/wording.ts';
import { batseText } from '../catalog/batse.ts';
import { figures, svgUrl } from '../components/figures.ts';
import { fileName, saveAs } from '../files/paths.ts';
import { entries, preview, savedId, shown } from '../workspace/result.ts';
import { view } from '../workspace/workspace.ts';

const FIGURES = ['Sky', 'Light curve', 'Cumulative', 'Compton', 'Pinhole'];

const HEAD = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>body{font:15px/1.5 system-ui,sans-serif;max-width:900px;margin:2em auto}th{padding-right:2em;text-align:left;vertical-align:top;white-space:nowrap}
td{overflow-wrap:anywhere;white-space:pre-wrap}figure{display:inline-block;margin:1em 1em 0 0}img{max-width:100%;max-height:480px}</style>`;

/** Built as nodes and then serialized, so that names and notes stay text. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** One HTML file with the result, its figures and its provenance, which needs nothing else to open. */
export async function saveReport(): Promise<void> {
  view.value = 'Burst';
  await nextTick();
  if (!shown.value || preview.stale) throw new Error('There is no finished localization to report.');
  const { result, source, settings, provenance } = shown.value;
  const entry = entries.value?.find(({ id }) => id === savedId.value);
  const title = `Burst in ${fileName(source.file)}${result.simulated ? ' (simulated)' : ''}`;
  const table = (rows: (string | undefined)[][]) =>
    element(
      'table',
      ...rows.flatMap(([label = '', value]) =>
        value ? element('tr', element('th', label), element('td', value)) : [],
      ),
    );
  const body = element(
    'body',
    element('h1', title),
    ...result.warnings.map((warning) => element('p', element('strong', 'Warning: '), warning)),
    table([
      ['Method', result.method],
      ...summaryLines(result),
      ['BATSE', batseText.value],
      ['Tags', entry?.tags.join(', ')],
      ['Note', entry?.note],
    ]),
    ...FIGURES.flatMap((name) => {
      const svg = figures.get(name)?.();
      return svg
        ? element('figure', Object.assign(new Image(), { src: svgUrl(svg), alt: name }), element('figcaption', name))
        : [];
    }),
    element('h2', 'Provenance'),
    table([
      ['File', fileName(source.file)],
      ['SHA-256', provenance.fileSha256],
      ['Instrument', `${provenance.instrument.name} (${provenance.instrument.fingerprint})`],
      ['Sky searched', `within ${settings.maxThetaDeg}° of the boresight`],
      ['Calibration', settings.calibration.name],
      ['Masked', settings.calibration.masks.map(partText).join(', ')],
      ['Burstlab', provenance.burstlab],
    ]),
  );
  const html = `<!doctype html><html lang="en"><head>${HEAD}${element('title', title).outerHTML}</head>${body.outerHTML}</html>`;
  saveAs(`${fileName(source.file).split('.')[0]}-report.html`, new Blob([html], { type: 'text/html' }));
}
