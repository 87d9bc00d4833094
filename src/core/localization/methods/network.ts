import { InputError } from '../../errors.ts';
import { width } from '../../events/intervals.ts';
import { imageOf } from '../../imaging/field.ts';
import { needsChannels, type Method, type SourceSpectrum } from '../method.ts';
import { chooseModel } from '../networks/bank.ts';
import { networkInputs } from '../networks/inputs.ts';
import { networkPosition } from '../networks/position.ts';
import { NETWORK_LABELS, type NetworkName } from '../settings.ts';
import { isVisible } from '../visible-sky.ts';
import { checkAgreement, checkWithinField } from './cross-check.ts';
import { likelihood } from './likelihood.ts';
import { stillEvents } from './still-events.ts';

/** Below this significance T90 means little, and the window's width stands in. */
const MEASURABLE_SIGMA = 5;

export const network = (name: NetworkName): Method => ({
  label: NETWORK_LABELS[name],
  obstacle: needsChannels,
  async localize(target, facilities) {
    const { duration, window, settings } = target;
    const events = stillEvents(target);
    const reference = await likelihood.localize(target, facilities);
    const spectrum = reference.spectrum as SourceSpectrum;
    // The models were trained on steady bursts, whose T90 is nine tenths of their duration.
    const durationS =
      duration.significance >= MEASURABLE_SIGMA && duration.t90 > 0 ? duration.t90 / 0.9 : width(window);
    const model = chooseModel(
      facilities.models(),
      name,
      facilities.instrument,
      settings.model,
      durationS,
      spectrum.fluence,
    );
    const fieldWarnings = checkWithinField(target, reference, this.label, model.fieldOfViewDeg);

    await facilities.checkpoint(`Running ${model.name}`);
    const { map, ...ran } = await facilities.infer(model, networkInputs(events, facilities.instrument, model.inputs));
    const visible = isVisible(target);
    const image = imageOf(model.inputs, (toward, pixel) => (visible(toward) ? Math.max(0, map[pixel]) : 0));
    // Cutting a peak at the edge of the visible sky would push its position inwards.
    const uncut = networkPosition({ ...image, values: map });
    const toward = uncut && visible(uncut) ? uncut : networkPosition(image);
    if (!toward) throw new InputError(`${model.name} sees no source in the window`);
    return {
      toward,
      image,
      spectrum,
      model: { name: model.name, sha256: model.sha256, meanOffsetDeg: model.measured?.meanOffsetDeg ?? null, ...ran },
      warnings: [...fieldWarnings, ...checkAgreement(target, reference, toward)],
    };
  },
});
