/** A queue whose `shift` takes constant time at any length, which an array's does not. */
export class Fifo<T> {
  private items: (T | undefined)[] = [];
  private head = 0;

  get length(): number {
    return this.items.length - this.head;
  }

  get first(): T | undefined {
    return this.items[this.head];
  }

  push(item: T): void {
    this.items.push(item);
  }

  /** Takes the item at `index`, whose place the first item then takes. */
  shift(index = 0): T | undefined {
    if (index >= this.length) return undefined;
    const item = this.items[this.head + index];
    this.items[this.head + index] = this.first;
    this.items[this.head++] = undefined;
    if (this.head >= 16 && 2 * this.head >= this.items.length) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return item;
  }
}
