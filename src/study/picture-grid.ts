import { interpolateInferno } from 'd3-scale-chromatic';
import { encode } from 'fast-png';
import { fieldPosition } from '../core/imaging/field.ts';
import { METHODS } from '../core/localization/methods/index.ts';
import { targetImage, TARGET_SIGMA_DEG } from '../core/localization/networks/inputs.ts';
import { METHOD_NAMES } from '../core/localization/settings.ts';
import { range } from '../core/math/arrays.ts';
import type { Direction } from '../core/sky/directions.ts';
import { findOutcome, type Outcome } from './outcomes.ts';
import { PICTURE_FIELD, pictureOfImage } from './pictures.ts';
import type { Protocol } from './protocol.ts';

const { size: SIZE } = PICTURE_FIELD;
const [LEFT, TOP, PITCH] = [190, 28, SIZE + 4];

const PALETTE = range(256).map((level) => [...Buffer.from(interpolateInferno(level / 255).slice(1), 'hex')]);

/** With +y upwards, and a ring round the truth. */
function tile(picture: number[] | null | undefined, truth: Direction<'instrument'>): string {
  if (!picture) return `<text x="${SIZE / 2}" y="${SIZE / 2}" text-anchor="middle" fill="#777">no position</text>`;
  const png = encode({
    width: SIZE,
    height: SIZE,
    channels: 1,
    depth: 8,
    data: Uint8Array.from(picture),
    palette: PALETTE,
  });
  const [x, y] = fieldPosition(PICTURE_FIELD, truth).map((at) => (at + 0.5).toFixed(1));
  return `<g transform="matrix(1 0 0 -1 0 ${SIZE})"><image width="${SIZE}" height="${SIZE}" href="data:image/png;base64,${Buffer.from(png).toString('base64')}"/><circle cx="${x}" cy="${y}" r="9" fill="none" stroke="#4df"/></g>`;
}

/** An SVG of each method's map of the first test burst of each duration, whose directions are `truths`. */
export function pictureGrid({ durations }: Protocol, outcomes: Outcome[], truths: Direction<'instrument'>[]): string {
  const rows = [
    {
      label: 'Truth',
      pictures: truths.map((truth) => pictureOfImage(targetImage(PICTURE_FIELD, truth, TARGET_SIGMA_DEG))),
    },
    ...METHOD_NAMES.toReversed().map((method) => ({
      label: METHODS[method].label,
      pictures: durations.map((durationS) => findOutcome(outcomes, method, { durationS, background: true })?.picture),
    })),
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + PITCH * durations.length}" height="${TOP + PITCH * rows.length}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...durations.map(
      (each, i) => `<text x="${LEFT + PITCH * i + SIZE / 2}" y="18" text-anchor="middle">${each} s</text>`,
    ),
    ...rows.flatMap(({ label, pictures }, row) => [
      `<text x="${LEFT - 10}" y="${TOP + PITCH * row + SIZE / 2}" text-anchor="end">${label}</text>`,
      ...pictures.map(
        (picture, i) =>
          `<g transform="translate(${LEFT + PITCH * i} ${TOP + PITCH * row})">${tile(picture, truths[i])}</g>`,
      ),
    ]),
    '</svg>',
  ].join('\n');
}
