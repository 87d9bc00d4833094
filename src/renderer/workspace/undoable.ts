import { shallowReactive, shallowRef, type ShallowRef } from 'vue';

/** A value whose changes can be undone and redone. */
export class Undoable<T> {
  readonly current: ShallowRef<T>;
  readonly past: T[] = shallowReactive([]);
  readonly future: T[] = shallowReactive([]);

  constructor(initial: T) {
    this.current = shallowRef(initial);
  }

  /** With `amend`, it is part of the last change, as the later steps of a drag are. */
  set(value: T, amend = false): void {
    if (!amend) this.past.push(this.current.value);
    this.future.length = 0;
    this.current.value = value;
  }

  reset(value: T): void {
    this.set(value);
    this.past.length = 0;
  }

  undo(): void {
    this.move(this.past, this.future);
  }

  redo(): void {
    this.move(this.future, this.past);
  }

  private move(from: T[], to: T[]): void {
    if (from.length === 0) return;
    to.push(this.current.value);
    this.current.value = from.pop() as T;
  }
}
