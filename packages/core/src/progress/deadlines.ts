import { afterAnyTime } from '../backend/clock.js';
import type { Endpoint } from '../backend/endpoint.js';

/** Something that has at most one deadline at a time. The two numbers belong to {@link Deadlines}. */
export interface Expiring {
  dueMs: number;
  /** Its index in the heap, or −1. */
  place: number;
  expire(): void;
}

interface Clock extends Pick<Endpoint, 'after'> {
  now(): number;
}

/** Serves any number of deadlines with one timer, which runs for the soonest. They are kept in a binary heap. */
export class Deadlines {
  private readonly heap: Expiring[] = [];
  private timedMs: number | undefined;
  private stopTimer: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  add(item: Expiring, dueMs: number): void {
    item.dueMs = dueMs;
    this.sift(item, this.heap.length);
    this.time();
  }

  remove(item: Expiring): void {
    if (item.place < 0) return;
    this.takeOut(item);
    this.time();
  }

  private takeOut(item: Expiring): void {
    const last = this.heap.pop() as Expiring;
    if (last !== item) this.sift(last, item.place);
    item.place = -1;
  }

  /** Puts an item into the free place `start`, or as far above or below that as its time calls for. */
  private sift(item: Expiring, start: number): void {
    const { heap } = this;
    let place = start;
    while (place > 0 && heap[(place - 1) >> 1].dueMs > item.dueMs) place = this.move((place - 1) >> 1, place);
    for (let left = 2 * place + 1; place >= start && left < heap.length; left = 2 * place + 1) {
      const child = left + 1 < heap.length && heap[left + 1].dueMs < heap[left].dueMs ? left + 1 : left;
      if (heap[child].dueMs >= item.dueMs) break;
      place = this.move(child, place);
    }
    heap[place] = item;
    item.place = place;
  }

  /** Gives the place that is then free. */
  private move(from: number, to: number): number {
    this.heap[to] = this.heap[from];
    this.heap[to].place = to;
    return from;
  }

  private time(): void {
    const dueMs = this.heap[0]?.dueMs;
    if (dueMs === this.timedMs) return;
    this.stopTimer?.();
    this.timedMs = dueMs;
    this.stopTimer =
      dueMs === undefined ? undefined : afterAnyTime(this.clock, Math.max(0, dueMs - this.clock.now()), this.fire);
  }

  private readonly fire = (): void => {
    const { heap } = this;
    // A timer may fire a little before the clock says that it is due.
    const untilMs = Math.max(this.clock.now(), this.timedMs ?? 0);
    const due: Expiring[] = [];
    while (heap.length > 0 && heap[0].dueMs <= untilMs) this.takeOut(due[due.push(heap[0]) - 1]);
    this.timedMs = undefined;
    for (const item of due) item.expire();
    this.time();
  };
}
