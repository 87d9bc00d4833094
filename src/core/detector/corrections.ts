import type { Calibration } from '../instrument/calibration.ts';
import type { Finding } from './health.ts';
import type { LineFit } from './line-fit.ts';

/** A gain is measured on data that the calibration has already corrected, so the two multiply. */
function withGain(calibration: Calibration, box: string, gain: number): Calibration {
  const earlier = calibration.gains.find((each) => each.box === box && !each.pixel);
  return {
    ...calibration,
    gains: [...calibration.gains.filter((each) => each !== earlier), { box, gain: gain * (earlier?.gain ?? 1) }],
  };
}

/** Masks what is hot or dead, and corrects what has shifted. */
export function withFindings(calibration: Calibration, findings: Finding[]): Calibration {
  return findings.reduce(
    (current, { box, pixel, gain }) =>
      gain ? withGain(current, box, gain) : { ...current, masks: [...current.masks, { box, pixel }] },
    calibration,
  );
}

export function withLineGains(calibration: Calibration, lines: { box: string; fit: LineFit | null }[]): Calibration {
  return lines.reduce((current, { box, fit }) => (fit ? withGain(current, box, fit.gain) : current), calibration);
}
