import type { Communicator, HostDevice } from '@ccl/core';
import { type Listener, queuesOf, type Route, type Settings, type Topology } from '@ccl/core/backend';
import type { Trace } from '@ccl/core/internal';
import { Attendance } from './attendance.js';
import { Claims } from './checks/claims.js';
import type { Sites } from './checks/inspector.js';
import { JobClock } from './clock/job-clock.js';
import type { Fault } from './faults/fault.js';
import { Injector } from './faults/injector.js';
import { Lobby } from './lobby.js';
import { Meetings } from './meetings.js';
import { Queue, slotAllocator } from './queue.js';
import { Scheduler } from './scheduler.js';
import { Standstill } from './standstill.js';
import type { Placement } from './topology/placement.js';
import { Wires } from './wires.js';

export interface ClusterOptions {
  /** It has room for the newcomers too. */
  readonly placement: Placement;
  /** How many ranks the job starts with. */
  readonly founders: number;
  readonly hasTopology: boolean;
  /** Whether the buffers from `device.alloc` have memory. */
  readonly hasValues: boolean;
  readonly settings: Settings;
  readonly schedule: readonly number[];
  /** Whether the schedule decides which sends are eager and which calls finish inline. */
  readonly isDrawn: boolean;
  readonly faults: readonly Fault[];
  readonly deadlockMs: number;
  readonly memoryBytes: number;
  readonly requireFree: boolean;
  readonly onTrace: ((trace: Trace) => void) | undefined;
}

const EXITED = { code: 'PEER_LOST', message: 'it has ended', exited: true } as const;
const UNREACHABLE = { code: 'PEER_LOST', message: 'it can no longer be reached', exited: false } as const;

/** What the simulated ranks share: the links between them, and the order and time in which things happen. */
export class Cluster {
  readonly size: number;
  readonly topology: Topology;
  /** Each rank that has neither closed nor crashed. */
  readonly live: (Listener | undefined)[];
  readonly sites: Sites = new Map();
  readonly computing = new Set<number>();
  /** For each rank, what tells its executor that a link has changed. */
  readonly wakers: (() => void)[] = [];
  readonly meetings = new Meetings();
  // Core is in the middle of issuing a call when this finds a mismatch.
  readonly attendance = new Attendance((rank, failure) => queueMicrotask(() => this.live[rank]?.fail(failure)));
  readonly scheduler: Scheduler;
  readonly injector: Injector | undefined;
  readonly standstill: Standstill;
  readonly clock: JobClock;
  readonly wires: Wires;
  readonly lobby: Lobby;
  readonly claims = new Claims((owner) => {
    const message = `a buffer was changed while it belonged to ${owner}`;
    this.live[owner.rank]?.fail({ code: 'BUFFER_IN_USE', message, worldRanks: [owner.rank] });
  });
  private readonly queues = new Map<number, Queue>();
  /** The ranks that have closed or crashed. */
  private readonly gone: number[] = [];
  private readonly allocateSlot = slotAllocator();
  /** How many ranks have started and have yet to close. */
  private open: number;

  /** `start` makes a newcomer's endpoint and waits for its welcome. */
  constructor(
    readonly options: ClusterOptions,
    start: (rank: number, signal: AbortSignal) => Promise<Communicator<HostDevice> | undefined>,
  ) {
    const { placement, hasTopology, schedule, faults, onTrace } = options;
    this.size = placement.ranks;
    this.live = new Array(this.size).fill(undefined);
    this.scheduler = new Scheduler(schedule, {
      isEveryoneWaiting: () => this.standstill.isEveryoneWaiting(),
      onPause: () => this.claims.hideShown(),
      onStandstill: (idleMs) => this.standstill.resolve(this.scheduler.timers, idleMs),
    });
    this.injector = faults.length > 0 ? this.newInjector() : undefined;
    this.open = options.founders;
    this.lobby = new Lobby(
      {
        live: this.live,
        start: (rank, signal) => {
          this.open++;
          const welcomed = start(rank, signal);
          for (const gone of this.gone) this.wires.end(gone, rank, EXITED);
          this.injector?.onCall(rank);
          return welcomed;
        },
        onMove: (rank) => this.injector?.onMove(rank),
        canMeet: (member, newcomer) => !this.injector?.isStalled(newcomer) && !this.injector?.isCut(member, newcomer),
      },
      options.founders,
    );
    this.standstill = new Standstill(this, options.deadlockMs);
    const isTimed = hasTopology || faults.some(({ kind }) => kind === 'slowLink');
    this.clock = new JobClock(placement, this.scheduler, {
      isTimed,
      isTraced: onTrace !== undefined,
      injector: this.injector,
    });
    this.wires = new Wires(this.live, this.scheduler, this.clock, this.injector, options.isDrawn);
    const { hosts, nodes } = placement;
    this.topology = hasTopology
      ? { hosts, sharedMemory: nodes === 1, costOf: this.clock.costOf }
      : { hosts, sharedMemory: false };
  }

  queue(from: number, to: number, id: number): Queue {
    const key = this.keyOf(from, to, id);
    let queue = this.queues.get(key);
    if (!queue) {
      queue = new Queue(this.wakers[to], this.wakers[from], this.allocateSlot);
      this.queues.set(key, queue);
    }
    return queue;
  }

  /** Forgets all that a communicator of a rank has left behind. */
  discard(rank: number, context: number, { members }: Route): void {
    for (const id of queuesOf(context)) for (const from of members) this.queues.delete(this.keyOf(from, rank, id));
    this.meetings.discard(rank, context);
    this.attendance.discard(rank, context);
    this.clock.discard(rank, context, members);
  }

  /** Runs a task of a rank's, now or once that is no longer stalled. */
  runOn(rank: number, task: () => void): void {
    if (!this.injector?.holdsUp(rank, () => this.runOn(rank, task))) task();
  }

  close(rank: number): void {
    this.remove(rank);
    if (--this.open > 0) return;
    this.lobby.shut();
    this.scheduler.timers.clear();
    const trace = this.clock.trace();
    if (trace) this.options.onTrace?.(trace);
  }

  private keyOf(from: number, to: number, id: number): number {
    return (id * this.size + from) * this.size + to;
  }

  private remove(rank: number): void {
    const { live, wires } = this;
    if (!live[rank]) return;
    live[rank] = undefined;
    this.gone.push(rank);
    this.injector?.thaw(rank);
    for (let peer = 0; peer < this.size; peer++) wires.end(rank, peer, EXITED);
    this.scheduler.wake();
  }

  private newInjector(): Injector {
    const { live, scheduler } = this;
    return new Injector(this.options.faults, this.size, scheduler, {
      crash: (rank, message, returnsAfter) => {
        const listener = live[rank];
        this.remove(rank);
        if (returnsAfter !== undefined) queueMicrotask(() => this.lobby.expect(returnsAfter));
        // Core is in the middle of something now, and the rank must not get to close before it has been told.
        queueMicrotask(() => listener?.crash({ code: 'PEER_LOST', message, worldRanks: [rank] }));
      },
      giveUp: (rank, peer) => scheduler.add(() => this.runOn(rank, () => live[rank]?.lost(peer, UNREACHABLE))),
      wakeAll: () => {
        for (const wake of this.wakers) wake();
      },
    });
  }
}
