import { InputError } from '../../errors.ts';
import type { Cones } from '../../events/cone-list.ts';
import { backProjectCones } from '../../imaging/compton-projection.ts';
import { selectCones } from '../../imaging/cones.ts';
import { centroid, imageOf, type Field, type FieldImage } from '../../imaging/field.ts';
import { backProjectPinhole, pinholeFieldDeg } from '../../imaging/pinhole-projection.ts';
import { direction, RAD_PER_DEG } from '../../sky/directions.ts';
import { needsChannels, needsPositions, type Estimate, type Facilities, type Method, type Target } from '../method.ts';
import { fromMapFrame, isVisible } from '../visible-sky.ts';
import { conesInMapFrame } from './cone-likelihood.ts';
import { checkAgreement, checkWithinField } from './cross-check.ts';
import { likelihood } from './likelihood.ts';
import { stillEvents } from './still-events.ts';

export const IMAGE_SIZE = 256;

/** The CC-Box's cones are ordered as if the source were above it. */
export const COMPTON_FIELD_DEG = 90;

/** The position is the centroid of the image above this share of its peak. */
const FLOOR = 0.5;

async function backProject(
  target: Target,
  facilities: Facilities,
  label: string,
  fieldDeg: number,
  project: (field: Field) => FieldImage,
): Promise<Estimate> {
  const reference = await likelihood.localize(target, facilities);
  const fieldWarnings = checkWithinField(target, reference, label, fieldDeg);
  await facilities.checkpoint('Back-projecting');
  const field = { size: IMAGE_SIZE, halfWidthDeg: Math.min(target.settings.maxThetaDeg, fieldDeg) };
  const { values } = project(field);
  const [visible, rim] = [isVisible(target), Math.cos(field.halfWidthDeg * RAD_PER_DEG)];
  const image = imageOf(field, (toward, pixel) => (toward[2] > rim && visible(toward) ? values[pixel] : 0));
  const toward = centroid(image, FLOOR);
  if (!toward) throw new InputError(`no event in the window suits ${label}`);
  const { spectrum, imageSigma } = reference;
  return {
    toward,
    image,
    spectrum,
    imageSigma,
    warnings: [...fieldWarnings, ...checkAgreement(target, reference, toward)],
  };
}

/** A file's own cones in a window, as the instrument would have seen them with the attitude `axes`. */
export function conesInWindow(target: Pick<Target, 'observation' | 'window' | 'axes'>): Cones {
  const cones = conesInMapFrame(target, [target.window]);
  const { axisX, axisY, axisZ } = cones;
  for (let row = 0; row < axisX.length; row++) {
    [axisX[row], axisY[row], axisZ[row]] = fromMapFrame(target, direction([axisX[row], axisY[row], axisZ[row]]));
  }
  return cones;
}

export const comptonProjection: Method = {
  label: 'Compton back-projection',
  obstacle: needsPositions,
  localize(target, facilities) {
    const [cones, fieldDeg] = target.observation.events
      ? [selectCones(stillEvents(target)), COMPTON_FIELD_DEG]
      : [conesInWindow(target), 180];
    return backProject(target, facilities, this.label, fieldDeg, (field) => backProjectCones(cones, field));
  },
};

export const pinholeProjection: Method = {
  label: 'Pinhole back-projection',
  obstacle: needsChannels,
  localize(target, facilities) {
    const [events, { instrument }] = [stillEvents(target), facilities];
    return backProject(target, facilities, this.label, pinholeFieldDeg(instrument), (field) =>
      backProjectPinhole(events, instrument, field),
    );
  },
};
