// A reader's kernel is enqueued before the writer's has run, so it cannot know that the writer's call will not fail
// first, and leave it to read rubbish. Such a piece is provisional, and so is all that is made of it. Once a rank's
// kernels have run and its readers' have too, it vouches for what it wrote, and its call ends when it has been vouched to.

import type { Communicator } from '@ccl/core';
import { deferred, elementBytes, type Port } from '@ccl/core/internal';
import type { Flight } from '../gpu/flight.js';
import type { Loan } from '../gpu/gpu.js';
import type { StreamOrdering } from '../gpu/ordering.js';
import type { Site } from '../memory/device.js';
import { extentsOf, keepPinned, type Place, placeIn, type Task } from '../step.js';
import type { Fabric } from './fabric.js';
import { Lane } from './lane.js';
import { lenderFor } from './lending.js';
import type { Line, Link } from './queues.js';
import type { Sharing } from './sharing.js';
import { type Pool, Stock } from './stock.js';

/** How one rank reaches the others. */
export interface Network extends Site {
  readonly sharing: Sharing;
  readonly fabric: Fabric | undefined;
  /** By start-up rank. */
  readonly links: readonly Link[];
  readonly tileBytes: number;
}

/** One start of a task. */
export interface Order {
  readonly task: Task;
  readonly overwritten: ReadonlySet<Port>;
  readonly call: number;
  readonly orderings: readonly StreamOrdering[];
  /** By `lineKey`. */
  readonly lines: ReadonlyMap<string, Line>;
}

export const lineKey = ({ peer, queue }: Port, side: 'from' | 'to') => `${side} ${peer} ${queue}`;

/** One plan on its way through this process's GPU. */
export class Run {
  readonly task: Task;
  readonly tileLength: number;
  readonly flight: Flight;
  readonly lend: ReturnType<typeof lenderFor>;
  /** Whether what it sends to another host from now on may be made of something provisional. */
  isProvisional = false;
  private readonly lanes: Lane[] = [];
  private readonly stocks = [new Stock()];
  /** Rejects with the first of the promises that its lanes have had watched to do so. */
  private readonly failure = deferred<unknown>();
  private readonly drained = deferred();
  /** The links that carry any of its data. */
  private readonly links = new Set<Link>();
  private scratch = 0n;

  constructor(
    private readonly network: Network,
    private readonly host: Communicator,
    private readonly order: Order,
  ) {
    const { gpu, flights, pins, sharing } = network;
    const { task, orderings, overwritten } = order;
    this.task = task;
    this.tileLength = task.program.tileLength;
    this.lend = lenderFor(task, overwritten, sharing.exports);
    for (const { from, to, length } of task.program.lanes.flatMap(({ steps }) => steps)) {
      for (const { kind, peer } of [...from, ...to])
        if (kind === 'queue' && length > 0) this.links.add(network.links[peer]);
    }
    this.flight = flights.start(gpu, { extents: extentsOf(task, pins), orderings }, this.links.has('ipc'));
    this.flight.onDrained(this.drained.resolve);
    keepPinned(task, pins, this.flight);
    this.failure.promise.catch(() => {});
  }

  /** Resolves once all its work is on the streams, and those wait for every peer that reads its memory. */
  async enqueue(): Promise<void> {
    const { flight, lanes } = this;
    const { program } = this.task;
    // With no data to carry it, only the host can pass on that a caller's stream has come this far.
    if (this.links.size === 0 && this.order.lines.size > 0 && this.order.orderings.length > 0)
      await flight.lead.finished();
    this.makeLanes(program);
    await this.unlessFailed(lanes.map((lane) => lane.enqueue()));
    await this.unlessFailed(lanes.map((lane) => lane.reclaim()));
  }

  /** Its flight must have landed. */
  async vouch(): Promise<void> {
    await this.unlessFailed(this.lanes.map((lane) => lane.vouch()));
  }

  /** Gives back what it has borrowed, once its streams have drained. No peer may count on any of that any more. */
  release(): void {
    this.drained.promise.then(() => {
      for (const stock of this.stocks) stock.giveBack();
    });
  }

  lineOf(port: Port, side: 'from' | 'to'): Line {
    return this.order.lines.get(lineKey(port, side)) as Line;
  }

  /** Whether kernels can reach the whole of a block where it lies. A register holds only one tile. */
  isInReach(port: Port): boolean {
    return port.kind !== 'scratch' && 'pointer' in this.placeOf(port, 0, 0);
  }

  placeOf({ kind, offset, dtype }: Port, start: number, count: number): Place {
    const { gpu, pins } = this.network;
    if (kind === 'scratch') return { gpu, pointer: this.scratch + BigInt(offset) };
    const width = elementBytes(dtype);
    return placeIn(kind === 'input' ? this.task.input : this.task.output, pins, offset + start * width, count * width);
  }

  private makeLanes({ lanes, scratchBytes }: Task['program']): void {
    const { host, flight, stocks } = this;
    const { gpu, sharing, fabric } = this.network;
    const [device, pinned] = (['device', 'pinned'] as const).map(
      (kind): Pool<Loan> => ({ borrow: (bytes) => gpu.borrow(kind, bytes) }),
    );
    flight.lead.check();
    if (scratchBytes > 0) this.scratch = stocks[0].take(device, scratchBytes).item.pointer;
    const label = { call: this.order.call, fingerprint: this.task.work.fingerprint };
    const watch = (promise: Promise<unknown>) => void promise.catch(() => this.failure.resolve(promise));
    // Where the host waits for a lane's kernels, it should not have to wait for those of the other lanes too.
    const areApart = this.links.has('rdma') || this.links.has('staged');
    for (const [index, { steps, tiles, follows }] of lanes.entries()) {
      const isApart = areApart && index > 0 && steps.some(({ length }) => length > 0);
      const track = isApart ? flight.branch(gpu) : flight.lead;
      track.follow(flight.lead);
      if (isApart) stocks.push(new Stock());
      const stock = stocks[isApart ? stocks.length - 1 : 0];
      const bench = { host, sharing, fabric, pinned, label, flight, track, stock, watch };
      this.lanes.push(new Lane(this, bench, steps, tiles, this.lanes[follows]));
    }
  }

  private unlessFailed(promises: readonly Promise<void>[]): Promise<unknown> {
    return Promise.race([Promise.all(promises), this.failure.promise]);
  }
}
