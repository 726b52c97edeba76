import { Fifo, type Listener, type Settings, type Topology } from '@ccl/core/backend';
import { DeadlockWatch } from './deadlock.js';
import { Meetings } from './meetings.js';
import { Queue } from './queue.js';
import { Scheduler } from './scheduler.js';

export interface ClusterOptions {
  readonly size: number;
  readonly settings: Settings;
  readonly schedule: readonly number[];
  readonly deadlockMs: number;
}

type Delivery = (listener: Listener) => void;

/** What the simulated ranks share: the wires between them and the order in which things happen. */
export class Cluster {
  readonly size: number;
  readonly settings: Settings;
  readonly topology: Topology;
  readonly scheduler: Scheduler;
  readonly meetings = new Meetings();
  readonly live = new Map<number, Listener>();
  readonly watch: DeadlockWatch;
  /** For each rank, what tells its executor that a link has changed. */
  readonly wakers: (() => void)[] = [];
  private readonly queues = new Map<number, Queue>();
  private readonly inFlight = new Map<number, Fifo<Delivery>>();

  constructor({ size, settings, schedule, deadlockMs }: ClusterOptions) {
    this.size = size;
    this.settings = settings;
    this.topology = { hosts: new Array(size).fill(0), sharedMemory: false };
    this.scheduler = new Scheduler(schedule);
    this.watch = new DeadlockWatch(this.scheduler, this.live, deadlockMs);
  }

  queue(from: number, to: number, id: number): Queue {
    const key = (id * this.size + from) * this.size + to;
    let queue = this.queues.get(key);
    if (!queue) {
      queue = new Queue(this.wakers[to], this.wakers[from]);
      this.queues.set(key, queue);
    }
    return queue;
  }

  /** Whichever task the schedule picks, it delivers the oldest thing on its wire. */
  send(from: number, to: number, delivery: Delivery): void {
    if (!this.live.has(to)) return;
    const key = from * this.size + to;
    const wire = this.inFlight.get(key) ?? new Fifo();
    this.inFlight.set(key, wire);
    wire.push(delivery);
    this.scheduler.add(() => {
      const [oldest, listener] = [wire.shift(), this.live.get(to)];
      if (wire.length === 0) this.inFlight.delete(key);
      if (listener) oldest?.(listener);
    });
  }
}
