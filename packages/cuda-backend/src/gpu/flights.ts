import { setTimeout as sleep } from 'node:timers/promises';
import { cached } from '@ccl/core/internal';
import { type Charter, type Extent, Flight } from './flight.js';
import type { Gpu } from './gpu.js';

/** With more unrelated calls than this on one GPU at a time, some share a stream and so wait for each other. */
const MOST_STREAMS = 32;
/** How long closing waits for the streams of failed calls, so that it can free their memory. */
const DRAIN_MS = 1000;

interface PooledStream {
  readonly handle: bigint;
  /** The flights that have work on it, oldest first. */
  readonly flights: Flight[];
}

const collide = (ours: readonly Extent[], theirs: readonly Extent[]) =>
  ours.some((a) => theirs.some((b) => (a.isWritten || b.isWritten) && a.start < b.end && b.start < a.end));

/** Gives each call of one `open` a stream, so that it waits only for its caller's work and for calls on its buffers. */
export class Flights {
  /** Those that have not drained, oldest first. */
  private readonly all = new Set<Flight>();
  private readonly pools = new Map<Gpu, PooledStream[]>();

  /** `hasPeers` says whether it will wait for other processes. */
  start(gpu: Gpu, { extents, orderings }: Omit<Charter, 'isGuarded'>, hasPeers = false): Flight {
    gpu.checkSound();
    const earlier = this.enqueued().filter(({ charter }) => collide(charter.extents, extents));
    const stream = this.streamAfter(gpu, earlier, orderings) ?? this.freeStream(gpu);
    const awaited = [...earlier, ...stream.flights];
    const isGuarded = hasPeers || orderings.length > 0 || awaited.some(({ charter }) => charter.isGuarded);
    const flight = new Flight({ extents, orderings, isGuarded }, (on, own) =>
      this.board(own, own.lead ? this.freeStream(on, isGuarded) : stream),
    );
    this.all.add(flight);
    flight.onDrained(() => this.all.delete(flight));
    try {
      const lead = flight.branch(gpu);
      // The latest on each stream stands for all before it.
      const ends = new Map(earlier.map((other) => [other.lead.stream, other.endEvent as bigint]));
      for (const event of [...ends.values(), ...orderings.map(({ event }) => event)]) lead.wait(event);
    } catch (error) {
      flight.cancel();
      throw error;
    }
    return flight;
  }

  /** Those whose work is all on the streams, and not done. */
  enqueued(): Flight[] {
    return [...this.all].filter((flight) => flight.isFlying && flight.endEvent !== undefined);
  }

  /** Set if calls that have resolved early stand in the way of such an access. It resolves once they no longer do. */
  detachedOn(extent: Extent): Promise<unknown> | undefined {
    const inTheWay = [...this.all].filter(
      ({ isDetached, charter }) => isDetached && collide(charter.extents, [extent]),
    );
    return inTheWay.length > 0 ? Promise.all(inTheWay.map(({ over }) => over)) : undefined;
  }

  /** Resolves once no kernel can touch a buffer any more. */
  async close(): Promise<void> {
    await Promise.all([...this.all].map((flight) => flight.cancel()));
    for (const end = performance.now() + DRAIN_MS; this.all.size > 0 && performance.now() < end; ) await sleep(1);
  }

  /** A stream whose latest work the new flight has to wait for anyway, or is of the same call. */
  private streamAfter(gpu: Gpu, earlier: readonly Flight[], orderings: Charter['orderings']): PooledStream | undefined {
    const precedes = (other: Flight) =>
      earlier.includes(other) ||
      other.charter.orderings.some((theirs) =>
        orderings.some((ours) =>
          ours === theirs ? earlier.length > 0 : other.isDetached && ours.stream === theirs.stream,
        ),
      );
    return this.usable(gpu).find(({ flights }) => flights.length > 0 && precedes(flights[flights.length - 1]));
  }

  /** Work that is not guarded cannot be put behind work that may wait for ever. */
  private freeStream(gpu: Gpu, mayShare = true): PooledStream {
    const usable = this.usable(gpu);
    const idlest = usable.reduce((best, each) => (each.flights.length < best.flights.length ? each : best), usable[0]);
    if (idlest?.flights.length === 0 || (mayShare && usable.length >= MOST_STREAMS)) return idlest;
    const stream = { handle: gpu.hold(gpu.driver.createStream(gpu.index), 'destroyStream'), flights: [] };
    this.pools.get(gpu)?.push(stream);
    return stream;
  }

  private usable(gpu: Gpu): PooledStream[] {
    const pool = cached(this.pools, gpu, (): PooledStream[] => [], Infinity);
    return pool.filter(({ flights }) => flights.every((flight) => flight.isFlying));
  }

  private board(flight: Flight, { handle, flights }: PooledStream): bigint {
    flights.push(flight);
    flight.onDrained(() => flights.splice(flights.indexOf(flight), 1));
    return handle;
  }
}
