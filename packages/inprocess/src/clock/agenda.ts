type Action = () => void;

/** Virtual time, and what is to happen in it. Things due at one moment happen in the order in which they were added. */
export class Agenda {
  nowUs = 0;
  /** The moments at which anything is due. Ranks that do alike share them, so they are far fewer than the actions. */
  private readonly heap: number[] = [];
  private readonly due = new Map<number, Action[]>();
  private latest: { readonly atUs: number; readonly actions: Action[] } | undefined;

  /** When the next thing is due, or `Infinity`. */
  get nextUs(): number {
    return this.heap.length > 0 ? this.heap[0] : Infinity;
  }

  at(wantedUs: number, action: Action): void {
    const atUs = Math.max(wantedUs, this.nowUs);
    if (this.latest?.atUs !== atUs) this.latest = { atUs, actions: this.due.get(atUs) ?? this.open(atUs) };
    this.latest.actions.push(action);
  }

  /** Moves on to the next moment at which anything is due, and does all of that. */
  advance(): void {
    this.nowUs = this.nextUs;
    for (const action of this.due.get(this.nowUs) ?? []) action();
    this.due.delete(this.nowUs);
    this.latest = undefined;
    this.dropFirst();
  }

  finish(): void {
    while (this.heap.length > 0) this.advance();
  }

  private open(atUs: number): Action[] {
    const { heap } = this;
    let index = heap.length;
    for (let parent = (index - 1) >> 1; index > 0 && atUs < heap[parent]; parent = (index - 1) >> 1) {
      heap[index] = heap[parent];
      index = parent;
    }
    heap[index] = atUs;
    const actions: Action[] = [];
    this.due.set(atUs, actions);
    return actions;
  }

  private dropFirst(): void {
    const { heap } = this;
    const last = heap.pop() as number;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= last) break;
      heap[index] = heap[child];
      index = child;
    }
    if (index < heap.length) heap[index] = last;
  }
}
