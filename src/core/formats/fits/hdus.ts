import { InputError } from '../../errors.ts';
import { textOf, type ByteSource } from '../byte-source.ts';
import { BLOCK_BYTES, CARD_BYTES, numberCard, padded, parseCard, sizeCard, textCard, type Cards } from './header.ts';

const MAX_HEADER_BLOCKS = 1000;
const MAX_HDUS = 1000;
const MAX_AXES = 999;

export interface Hdu {
  /** EXTNAME, in capitals. */
  name: string;
  cards: Cards;
  source: ByteSource;
  dataOffset: number;
}

export function isFits(source: ByteSource): boolean {
  return textOf(source, 9) === 'SIMPLE  =';
}

function readHeader(source: ByteSource, offset: number): { cards: Cards; dataOffset: number } {
  const cards: Cards = {};
  for (let block = 0; block < MAX_HEADER_BLOCKS; block++, offset += BLOCK_BYTES) {
    const text = Buffer.from(source.read(offset, BLOCK_BYTES)).toString('latin1');
    if (text.length < BLOCK_BYTES) throw new InputError('the FITS file is truncated within a header');
    for (let at = 0; at < BLOCK_BYTES; at += CARD_BYTES) {
      if (text.startsWith('END     ', at)) return { cards, dataOffset: offset + BLOCK_BYTES };
      const card = parseCard(text.slice(at, at + CARD_BYTES));
      if (card) cards[card[0]] ??= card[1];
    }
  }
  throw new InputError(`a FITS header has no END within the limit of ${MAX_HEADER_BLOCKS} blocks`);
}

function dataBytes(cards: Cards): number {
  const axes = sizeCard(cards, 'NAXIS');
  if (axes > MAX_AXES) throw new InputError(`the FITS keyword NAXIS is above ${MAX_AXES}`);
  let values = axes === 0 ? 0 : 1;
  for (let axis = 1; axis <= axes; axis++) values *= sizeCard(cards, `NAXIS${axis}`);
  return (Math.abs(numberCard(cards, 'BITPIX') ?? 8) / 8) * (values + sizeCard(cards, 'PCOUNT', 0));
}

function startsExtension(source: ByteSource, offset: number): boolean {
  const start = Buffer.from(source.read(offset, 8)).toString('latin1');
  return start !== '' && 'XTENSION'.startsWith(start);
}

/** Reads every header, and checks that the file holds all the data that they claim. */
export function readHdus(source: ByteSource): Hdu[] {
  if (!isFits(source)) throw new InputError('it is not a FITS file');
  const hdus: Hdu[] = [];
  for (let offset = 0; offset === 0 || startsExtension(source, offset);) {
    if (hdus.length === MAX_HDUS) throw new InputError(`it has more than the limit of ${MAX_HDUS} FITS extensions`);
    const { cards, dataOffset } = readHeader(source, offset);
    const name = textCard(cards, 'EXTNAME').toUpperCase();
    const bytes = dataBytes(cards);
    if (!(dataOffset + bytes <= source.size)) {
      const left = source.size - dataOffset;
      throw new InputError(
        `the FITS file is truncated: ${name || 'an extension'} needs ${bytes} bytes and has ${left}`,
      );
    }
    hdus.push({ name, cards, source, dataOffset });
    offset = dataOffset + padded(bytes);
  }
  return hdus;
}

export function findHdu(hdus: Hdu[], ...names: string[]): Hdu | undefined {
  return hdus.find((hdu) => names.includes(hdu.name));
}
