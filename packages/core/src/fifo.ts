/** A queue whose `shift` takes constant time at any length, which an array's does not. */
export class Fifo<T> {
  private items: (T | undefined)[] = [];
  private head = 0;
  private tail = 0;

  get length(): number {
    return this.tail - this.head;
  }

  get first(): T | undefined {
    return this.head < this.tail ? this.items[this.head] : undefined;
  }

  push(item: T): void {
    this.items[this.tail++] = item;
  }

  find(test: (item: T) => boolean): T | undefined {
    return this.items.find((item) => item !== undefined && test(item));
  }

  /** Takes the item at `index`, whose place the first item then takes. */
  shift(index = 0): T | undefined {
    if (index >= this.length) return undefined;
    const item = this.items[this.head + index];
    if (index > 0) this.items[this.head + index] = this.first;
    this.items[this.head++] = undefined;
    if (this.head >= 16 && 2 * this.head >= this.tail) this.items = this.items.slice(this.head, this.tail);
    else if (this.head < this.tail) return item;
    this.tail -= this.head;
    this.head = 0;
    return item;
  }
}
