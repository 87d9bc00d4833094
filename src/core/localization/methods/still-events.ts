import { InputError } from '../../errors.ts';
import { eventsIn, type EventList } from '../../events/event-list.ts';
import { linearSpace, maximum } from '../../math/arrays.ts';
import { axesAt, turnDeg } from '../../sky/attitude.ts';
import type { Target } from '../method.ts';

const STILL_DEG = 1;

/** The window's events, for a method that images in the instrument's frame and so needs it to hold still. */
export function stillEvents({ observation: { events, pointing }, window, axes }: Target): EventList {
  const turn =
    pointing && axes ? maximum(linearSpace(...window, 20).map((time) => turnDeg(axes, axesAt(pointing, time)))) : 0;
  if (turn > STILL_DEG) {
    throw new InputError(
      `the instrument turns by ${turn.toFixed(1)}° during the window, which only the likelihood method can follow`,
    );
  }
  return eventsIn(events as EventList, window);
}
