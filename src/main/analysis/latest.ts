/** Remembers the one value that was last asked for. */
export class Latest<T> {
  private held: { key: string; value: T } | undefined;

  get(key: unknown, make: () => T): T {
    const text = JSON.stringify(key);
    if (this.held?.key !== text) {
      // Dropped first, so that two large values are never alive together.
      this.held = undefined;
      this.held = { key: text, value: make() };
    }
    return this.held.value;
  }

  forget(): void {
    this.held = undefined;
  }
}
