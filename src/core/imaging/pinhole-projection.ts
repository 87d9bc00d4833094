import { rowsWhere, segmentColumns, type EventList } from '../events/event-list.ts';
import { boundsOf, boxesOf, type Instrument } from '../instrument/instrument.ts';
import { pixelTable } from '../instrument/pixels.ts';
import { BGO, FRONT, REAR, SIDE } from '../instrument/segments.ts';
import { clamp } from '../math/arrays.ts';
import { direction, RAD_PER_DEG } from '../sky/directions.ts';
import { blankImage, fieldPosition, pixelDirections, type Field, type FieldImage } from './field.ts';

/** Above this the front layer lets through more than the pinhole does. */
export const PINHOLE_MAX_KEV = 140;

/** Rows of the soft events that hit only the rear's top layer, where soft photons stop. Any other hit vetoes them. */
export function selectPinholeRows(events: EventList, instrument: Instrument): Uint32Array {
  const rearBoxes = boxesOf(instrument, REAR);
  const topLayer = Math.max(...rearBoxes.map((box) => box.high[2] - box.pitch[2]));
  const rear = segmentColumns(events, REAR);
  const [front, side, bgo] = [FRONT, SIDE, BGO].map((segment) => segmentColumns(events, segment).energy);
  return rowsWhere(
    events.time.length,
    (i) =>
      rear.energy[i] > 0 &&
      rear.energy[i] < PINHOLE_MAX_KEV &&
      rear.z[i] > topLayer &&
      front[i] + side[i] + bgo[i] === 0,
  );
}

/** The share of a pixel, centred on 0, that sees through both rims of a hole when rays have this slope. */
function litShare(toHole: number, slope: number, near: number, far: number, width: number, pitch: number): number {
  const [a, b] = [toHole - slope * near, toHole - slope * far];
  return (
    Math.max(0, Math.min(pitch / 2, Math.min(a, b) + width / 2) - Math.max(-pitch / 2, Math.max(a, b) - width / 2)) /
    pitch
  );
}

/** For each direction, the sum over the selected events of the share of their pixel that it lights through a pinhole. */
export function backProjectPinhole(events: EventList, instrument: Instrument, field: Field): FieldImage {
  const image = blankImage(field);
  const { size, values } = image;
  const toward = pixelDirections(field);
  const pixels = pixelTable(instrument);
  const front = boundsOf(boxesOf(instrument, FRONT));
  const { x, y, z } = segmentColumns(events, REAR);
  const counts = new Map<number, number>();
  for (const row of selectPinholeRows(events, instrument)) {
    const pixel = pixels.at(REAR, x[row], y[row], z[row]);
    if (pixel >= 0) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  }

  for (const [pixel, count] of counts) {
    const { pitch, high } = pixels.box(pixel);
    const [near, far] = [front.low[2] - high[2], front.high[2] - high[2]];
    for (const { centre, width } of instrument.spec.pinholes) {
      const [toX, toY] = [0, 1].map((k) => centre[k] - pixels.centres[3 * pixel + k]);
      const reach = (width + Math.max(pitch[0], pitch[1])) / 2;
      const corners = [-reach, reach].flatMap((dx) =>
        [-reach, reach].map((dy) => fieldPosition(field, direction([toX + dx, toY + dy, (near + far) / 2]))),
      );
      const [[left, right], [bottom, top]] = [0, 1].map((k) => [
        clamp(Math.floor(Math.min(...corners.map((corner) => corner[k]))), 0, size),
        clamp(Math.ceil(Math.max(...corners.map((corner) => corner[k]))) + 1, 0, size),
      ]);
      for (let row = bottom; row < top; row++) {
        for (let i = row * size + left; i < row * size + right; i++) {
          const up = toward[3 * i + 2];
          if (up <= 0) continue;
          values[i] +=
            count *
            litShare(toX, toward[3 * i] / up, near, far, width, pitch[0]) *
            litShare(toY, toward[3 * i + 1] / up, near, far, width, pitch[1]);
        }
      }
    }
  }
  return image;
}

/** How far off axis, in every azimuth, a source still lights the rear through a pinhole at least a third open. */
export function pinholeFieldDeg(instrument: Instrument): number {
  const [front, rear] = [FRONT, REAR].map((segment) => boundsOf(boxesOf(instrument, segment)));
  const widest = Math.max(0, ...instrument.spec.pinholes.map(({ width }) => width));
  const byThickness = ((2 / 3) * widest) / (front.high[2] - front.low[2]);
  const byRear = Math.min(rear.high[0] - rear.low[0], rear.high[1] - rear.low[1]) / 2 / (front.high[2] - rear.high[2]);
  return Math.max(1, Math.atan(Math.min(byThickness, byRear)) / RAD_PER_DEG);
}
