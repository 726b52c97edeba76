// A stream that waits for a caller's stream or for another process may wait for ever, and its call must still be able to
// fail. So the kernels of such a call are guarded: cancelling raises a word that makes them do nothing, waits only for
// any that has already started, and leaves the stream behind.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '@ccl/core/backend';
import { deferred } from '@ccl/core/internal';
import type { Gpu } from './gpu.js';
import type { StreamOrdering } from './ordering.js';
import { Track } from './track.js';

/** Addresses that a call reads, or also writes. */
export interface Extent {
  readonly start: number;
  readonly end: number;
  readonly isWritten: boolean;
}

/** What a flight is started with. */
export interface Charter {
  readonly extents: readonly Extent[];
  readonly orderings: readonly StreamOrdering[];
  readonly isGuarded: boolean;
}

/** The work of one plan on the GPUs, from its first launch to the end of its last. */
export class Flight {
  readonly tracks: Track[] = [];
  /** Set by `end`. */
  endEvent: bigint | undefined;
  /** Whether its call has resolved without waiting for it. */
  isDetached = false;
  private readonly stopped = deferred();
  private readonly cleanUps: (() => void)[] = [];
  private state: 'flying' | 'cancelled' | 'landed' = 'flying';

  constructor(
    readonly charter: Charter,
    private readonly takeStream: (gpu: Gpu, flight: Flight) => bigint,
  ) {}

  /** The track on which it starts and ends. */
  get lead(): Track {
    return this.tracks[0];
  }

  /** Resolves once none of its kernels can touch a buffer any more. */
  get over(): Promise<void> {
    return this.stopped.promise;
  }

  get isFlying(): boolean {
    return this.state === 'flying';
  }

  /** Whether its last kernel has run, which polling may be yet to find. */
  hasRun(): boolean {
    const { gpu } = this.lead;
    return !this.isFlying || (this.endEvent !== undefined && gpu.driver.hasHappened(gpu.index, this.endEvent));
  }

  /** Another track. It has to follow the lead before it is given work. */
  branch(gpu: Gpu): Track {
    this.lead?.check();
    const track = new Track(gpu, this.takeStream(gpu, this), this.charter.isGuarded);
    this.tracks.push(track);
    return track;
  }

  /** Runs `action` once nothing of this flight is left on any stream, which after a failure may be never. */
  onDrained(action: () => void): void {
    this.cleanUps.push(action);
  }

  /** Says that all its work has been enqueued. The promise, which may be dropped, resolves once that is done. */
  end(): Promise<void> {
    const { lead } = this;
    for (const track of this.tracks) lead.follow(track);
    lead.check();
    const event = lead.gpu.record(lead.stream);
    this.endEvent = event;
    this.onDrained(() => lead.gpu.recycle(event));
    const landed = lead.gpu.completions.of(lead.stream, event).then(() => {
      lead.check();
      this.state = 'landed';
      this.stopped.resolve();
      this.release();
    });
    landed.catch(() => {});
    return landed;
  }

  /** Follows `end`. Makes the callers' streams wait for the flight, so that their calls need not. */
  detach(orderings: readonly StreamOrdering[], end: Promise<Fault | undefined>): void {
    for (const { gpu, stream } of orderings) gpu.driver.wait(gpu.index, stream, this.endEvent as bigint);
    this.isDetached = true;
    for (const { onEnqueued } of orderings) onEnqueued?.(end);
  }

  cancel(): Promise<void> {
    if (this.state === 'flying') {
      this.state = 'cancelled';
      this.stopped.resolve(this.stop());
    }
    return this.over;
  }

  private async stop(): Promise<void> {
    const { tracks } = this;
    let isDrained = false;
    // A stream that cannot be polled has most likely lost its device, and then it is idle.
    const draining = tracks.map(({ gpu, stream }) => gpu.finished(stream).catch(() => gpu.quiesce(stream)));
    const drained = Promise.all(draining).then(() => {
      isDrained = true;
    });
    try {
      await Promise.all(tracks.map((track) => track.cancel()));
      if (!this.charter.isGuarded) await drained;
      while (!isDrained && tracks.some((track) => track.isRunning())) await sleep(1);
    } catch {
      await drained;
    }
    for (const { gpu, stream } of isDrained ? [] : tracks) {
      gpu.completions.stalled.add(stream);
      gpu.stalls.add(drained.then(() => gpu.completions.stalled.delete(stream)));
    }
    drained.then(() => this.release());
  }

  private release(): void {
    for (const track of this.tracks) {
      try {
        track.release();
      } catch (error) {
        track.gpu.holdings.defect ??= error;
      }
    }
    for (const action of this.cleanUps.splice(0)) action();
  }
}
