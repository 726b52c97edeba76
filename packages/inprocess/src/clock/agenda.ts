interface Entry {
  readonly atUs: number;
  readonly order: number;
  readonly action: () => void;
}

const precedes = (a: Entry, b: Entry) => a.atUs < b.atUs || (a.atUs === b.atUs && a.order < b.order);

/** Virtual time, and what is to happen in it. Things due at one moment happen in the order in which they were added. */
export class Agenda {
  nowUs = 0;
  private readonly heap: Entry[] = [];
  private added = 0;

  /** When the next thing is due, or `Infinity`. */
  get nextUs(): number {
    return this.heap.length > 0 ? this.heap[0].atUs : Infinity;
  }

  at(atUs: number, action: () => void): void {
    const { heap } = this;
    const entry = { atUs: Math.max(atUs, this.nowUs), order: this.added++, action };
    let index = heap.length;
    for (let parent = (index - 1) >> 1; index > 0 && precedes(entry, heap[parent]); parent = (index - 1) >> 1) {
      heap[index] = heap[parent];
      index = parent;
    }
    heap[index] = entry;
  }

  /** Moves on to the next moment at which anything is due, and does all of that. */
  advance(): void {
    this.nowUs = this.nextUs;
    while (this.nextUs === this.nowUs) this.take().action();
  }

  finish(): void {
    while (this.heap.length > 0) this.advance();
  }

  private take(): Entry {
    const { heap } = this;
    const [first] = heap;
    const last = heap.pop() as Entry;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[index] = heap[child];
      index = child;
    }
    if (index < heap.length) heap[index] = last;
    return first;
  }
}
