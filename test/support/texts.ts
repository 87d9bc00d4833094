import { CHANNEL_NAMES } from '../../src/core/events/event-list.ts';
import { range } from '../../src/core/math/arrays.ts';

/** Small made-up files of each text format. */

export const NATIVE_ROWS = [
  ['TIME', ...CHANNEL_NAMES],
  ...range(6).map((i) => [1000.125 + i, 40.5 + i, 0.55, -1.65, -2.5, ...range(12).map(() => 0)].map(String)),
];

export const csvOf = (rows: string[][], separator = ',') => rows.map((row) => `${row.join(separator)}\n`).join('');

const comptonEvent = (time: number) => `SE
ET CO
ID ${time}
TI ${time}
GX 0 90
GZ 184.5574 0
CE 340.666 1   170.333 1
CD 1 2 5  0.1 0.1 0.1  1 2 0  0.1 0.1 0.1  0 0 0  0 0 0
`;

export const TRA = `Type tra\nVersion 1\n\n${comptonEvent(2)}SE\nET PH\nID 9\nTI 1.5\nPE 80\n${comptonEvent(1)}EN\n\nTE 5\n`;

export const SIM = `Type SIM
SE
ID 1 1
TI 1.0
HTsim 4; 1.0; 1.0; -0.2; 60.0; 0;2
HTsim 4; 1.01; 1.0; -0.3; 40.0; 0;2
HTsim 4; -2.0; 3.0; -4.6; 300.0; 0;3
SE
ID 2 2
TI 2.5
HT 2; 6.0; 0.0; -3.0; 500.0; 0
EN
`;

export const CAT64MS = ` trig#  npts nlasc 1preb    followed by 4-chan count rates (64-ms bins)
   999  800  268     0
${range(800)
  .map((bin) =>
    range(4)
      .map(() => (bin >= 100 && bin < 110 ? 0 : bin >= 300 && bin < 400 ? 200 : 100).toExponential(4))
      .join(' '),
  )
  .join('\n')}
`;

export const BATSE = {
  basic:
    '   11   4B 910101    8257  43200.0  10.50  -5.25  1.00  2.00   2.50  90.00 N N\n   12   4B 910102    8258  0.0  20.50  6.00  1.00  2.00   4.00  90.00 N Y\n',
  duration: '   11  10.000  0.1  1.0  30.000  0.2  0.5\n   13  1.0  0.1  1.0  2.0  0.2  0.5\n',
  flux: '11 1e-7 1e-9 2e-7 1e-9\n3e-7 1e-9 4e-7 1e-9\n0.8 0.1 1.0\n0.7 0.1 1.0\n0.6 0.1 1.0\n12 1e-7 1e-9 2e-7 1e-9\n3e-7 1e-9 4e-7 1e-9\n1.5 0.1 1.0\n1.4 0.1 1.0\n1.3 0.1 1.0\n',
  tdat: '<HEADER>\ntable_name = heasarc_batsegrb\nline[1] = trigger_num name ra dec error_radius t90 flux_64\n<DATA>\n11|4B 910101|10.5|-5.25|2.5|30|0.8|\n12|4B 910102|20.5|6|4||1.5|\n<END>\n',
  csv: 'My bursts\nTrigger_Num;Name;RA;Dec;Error Radius;T90;Flux_64\n11;4B 910101;10,5;-5,25;2,5;30;0,8\n\n12;"4B 910102";20,5;6;4;-999;1,5\n',
};
