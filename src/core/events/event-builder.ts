import { emptyEvents, sliceRows, type EventList } from './event-list.ts';

/** Collects events whose number isn't known beforehand. */
export class EventBuilder {
  count = 0;
  private events: EventList;

  constructor(capacity = 1024) {
    this.events = emptyEvents(Math.max(16, Math.ceil(capacity)));
  }

  /** Adds an event with no hits yet. */
  begin(time: number): void {
    if (this.count === this.events.time.length) {
      const larger = emptyEvents(2 * this.count);
      larger.time.set(this.events.time);
      larger.channels.forEach((channel, c) => {
        channel.set(this.events.channels[c]);
      });
      this.events = larger;
    }
    this.events.time[this.count++] = time;
  }

  /** Gives the latest event a hit at the centre of `pixel`. */
  hit(segment: number, energyKev: number, centres: Float64Array, pixel: number): void {
    const { channels } = this.events;
    const row = this.count - 1;
    channels[4 * segment][row] = energyKev;
    for (let k = 0; k < 3; k++) channels[4 * segment + 1 + k][row] = centres[3 * pixel + k];
  }

  finish(): EventList {
    return sliceRows(this.events, 0, this.count);
  }
}
