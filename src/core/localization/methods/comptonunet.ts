import { InputError } from '../../errors.ts';
import { width } from '../../events/intervals.ts';
import { brightPixels, imageOf } from '../../imaging/field.ts';
import { geometricMedian } from '../../sky/directions.ts';
import { needsChannels, type Method } from '../method.ts';
import { chooseModel } from '../networks/bank.ts';
import { networkInputs } from '../networks/inputs.ts';
import { isVisible } from '../visible-sky.ts';
import { checkAgreement, checkWithinField } from './cross-check.ts';
import { localizeByLikelihood } from './likelihood.ts';
import { stillEvents } from './still-events.ts';

/** The position is the geometric median of the map above this share of its peak; the floor below would pull it to the centre. */
const FLOOR = 0.1;

/** Below this significance T90 means little, and the window's width stands in. */
const MEASURABLE_SIGMA = 5;

export const comptonUNet: Method = {
  label: 'ComptonUNet',
  obstacle: needsChannels,
  async localize(target, facilities) {
    const { duration, window, settings } = target;
    const events = stillEvents(target);
    const reference = await localizeByLikelihood(target, facilities);
    // The models were trained on steady bursts, whose T90 is nine tenths of their duration.
    const durationS =
      duration.significance >= MEASURABLE_SIGMA && duration.t90 > 0 ? duration.t90 / 0.9 : width(window);
    const model = chooseModel(
      facilities.models(),
      facilities.instrument,
      settings.model,
      durationS,
      reference.spectrum.fluence,
    );
    const fieldWarnings = checkWithinField(target, reference, 'ComptonUNet', model.fieldOfViewDeg);

    await facilities.checkpoint(`Running ${model.name}`);
    const { map, ...ran } = await facilities.infer(model, networkInputs(events, facilities.instrument, model.inputs));
    const visible = isVisible(target);
    const image = imageOf(model.inputs, (toward, pixel) => (visible(toward) ? Math.max(0, map[pixel]) : 0));
    const { points, weights } = brightPixels(image, FLOOR);
    if (points.length === 0) throw new InputError(`${model.name} sees no source in the window`);
    const toward = geometricMedian(points, weights);
    return {
      toward,
      image,
      spectrum: reference.spectrum,
      model: { name: model.name, sha256: model.sha256, meanOffsetDeg: model.measured?.meanOffsetDeg ?? null, ...ran },
      warnings: [...fieldWarnings, ...checkAgreement(target, reference, toward)],
    };
  },
};
