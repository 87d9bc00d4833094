import { liveTime, type Interval } from '../../events/intervals.ts';
import { CHANNEL_EDGES_KEV } from '../../events/spectrum.ts';
import { range } from '../../math/arrays.ts';
import type { Clock } from '../../sky/clock.ts';
import { encodeFits, type OutputColumn } from '../fits/write.ts';
import { gtiTable, timeCards } from '../ogip.ts';

const CHANNELS = range(CHANNEL_EDGES_KEV.length - 1).map((i) => i + 1);
const COMMON = {
  TELESCOP: 'INSPIRE',
  INSTRUME: 'CC-BOX',
  FILTER: 'NONE',
  HDUCLASS: 'OGIP',
  CHANTYPE: 'PI',
  DETCHANS: CHANNELS.length,
  CREATOR: 'Burstlab',
};

export interface SpectrumFile {
  kind: 'TOTAL' | 'BKG';
  counts: Float64Array;
  gti: Interval[];
  clock: Clock | null;
  backgroundFile?: string;
  responseFile: string;
}

/** A type I PHA file (OGIP 92-007). */
export function encodePha({
  kind,
  counts,
  gti,
  clock,
  backgroundFile = 'none',
  responseFile,
}: SpectrumFile): Uint8Array[] {
  const cards = {
    ...timeCards(clock, gti),
    ...COMMON,
    HDUCLAS1: 'SPECTRUM',
    HDUCLAS2: kind,
    HDUCLAS3: 'COUNT',
    HDUVERS: '1.2.1',
    EXPOSURE: liveTime(gti),
    AREASCAL: 1,
    BACKSCAL: 1,
    CORRSCAL: 0,
    BACKFILE: backgroundFile,
    CORRFILE: 'none',
    RESPFILE: responseFile,
    ANCRFILE: 'none',
    POISSERR: true,
    SYS_ERR: 0,
    QUALITY: 0,
    GROUPING: 0,
    TLMIN1: 1,
    TLMAX1: CHANNELS.length,
  };
  const columns: OutputColumn[] = [
    { name: 'CHANNEL', type: 'I', values: CHANNELS },
    { name: 'COUNTS', type: 'J', unit: 'count', values: counts },
  ];
  return encodeFits([{ name: 'SPECTRUM', columns, cards }, gtiTable(clock, gti)]);
}

function edgeColumns(names: [string, string], edges: Float64Array): OutputColumn[] {
  return [edges.subarray(0, -1), edges.subarray(1)].map((values, i) => ({
    name: names[i],
    type: 'E',
    unit: 'keV',
    values,
  }));
}

/** A response with the effective area included (OGIP CAL/GEN/92-002). */
export function encodeRsp(trueEdgesKev: Float64Array, matrix: Float64Array[]): Uint8Array[] {
  const each = (name: string, value: number): OutputColumn => ({ name, type: 'I', values: matrix.map(() => value) });
  const response = { ...COMMON, HDUCLAS1: 'RESPONSE' };
  return encodeFits([
    {
      name: 'SPECRESP MATRIX',
      columns: [
        ...edgeColumns(['ENERG_LO', 'ENERG_HI'], trueEdgesKev),
        each('N_GRP', 1),
        each('F_CHAN', 1),
        each('N_CHAN', CHANNELS.length),
        {
          name: 'MATRIX',
          type: 'E',
          unit: 'cm**2',
          repeat: CHANNELS.length,
          values: matrix.flatMap((row) => [...row]),
        },
      ],
      cards: {
        ...response,
        HDUCLAS2: 'RSP_MATRIX',
        HDUCLAS3: 'FULL',
        HDUVERS: '1.3.0',
        LO_THRES: 0,
        TLMIN4: 1,
        TLMAX4: CHANNELS.length,
      },
    },
    {
      name: 'EBOUNDS',
      columns: [
        { name: 'CHANNEL', type: 'I', values: CHANNELS },
        ...edgeColumns(['E_MIN', 'E_MAX'], CHANNEL_EDGES_KEV),
      ],
      cards: { ...response, HDUCLAS2: 'EBOUNDS', HDUVERS: '1.2.0', TLMIN1: 1, TLMAX1: CHANNELS.length },
    },
  ]);
}
