import { CclError, type Communicator } from '@ccl/core';
import type { Bound, Fault, Memory, Work } from '@ccl/core/backend';
import { elementBytes, type Instruction, lower, type Port, type Program, vacated } from '@ccl/core/internal';
import type { Gpu, Loan } from '../gpu.js';
import { checkMemory, enqueueStep, faultOf, placeIn } from '../step.js';
import type { Fabric } from './fabric.js';
import { Inbox, type Label, type Line, Outbox } from './queues.js';
import { Stopped, TILE_BYTES } from './tiles.js';

interface Run {
  readonly work: Work;
  readonly program: Program;
  readonly call: number;
  readonly input: Memory;
  readonly output: Memory;
  readonly scratch: bigint;
}

/**
 * Executes one process's plans on its GPU. Core's executor takes a step to be over when it returns, which a kernel is
 * not, so here each lane is an async function that awaits its queues and its kernels.
 */
export class RemoteExecutor {
  private readonly inboxes = new Map<string, Inbox>();
  private readonly outboxes = new Map<string, Outbox>();
  /** For each stream, its latest run. */
  private readonly tails = new Map<number, Promise<Fault | undefined>>();
  /** The working memory of the runs that have not ended, as those that fail never do. */
  private readonly loans = new Set<Loan>();
  private halted = false;

  /** `host` has the members of one root communicator. `ipc` says, for each start-up rank, whether the two can read each other's device memory. */
  constructor(
    private readonly gpu: Gpu,
    readonly host: Communicator,
    private readonly ipc: readonly boolean[],
    private readonly fabric: Fabric | undefined,
  ) {}

  bind(work: Work): Bound {
    const program = lower(work, TILE_BYTES);
    return (input, output) => {
      for (const memory of [input, output]) checkMemory(memory, [this.gpu]);
      return (call) => {
        const earlier = this.tails.get(work.stream) ?? Promise.resolve(undefined);
        const tail = earlier.then(() => this.run({ work, program, call: call >>> 0, input, output }));
        this.tails.set(work.stream, tail);
        return tail;
      };
    };
  }

  /** No step touches a buffer after this. */
  halt(): void {
    this.halted = true;
    this.gpu.quiesce();
  }

  /** CUDA forbids freeing memory that another process still has open, so all let go before any frees. */
  closeImports(): void {
    for (const inbox of this.inboxes.values()) {
      if (inbox.imported !== undefined) this.gpu.release(inbox.imported);
      inbox.imported = undefined;
    }
  }

  /** Ends a mirror of the host link with all its queues. A member leaves it only after closing its imports. */
  async retire(): Promise<void> {
    this.halt();
    this.closeImports();
    await Promise.allSettled([this.host.close(), vacated(this.host)]);
    if (this.gpu.closed) return;
    for (const end of [...this.inboxes.values(), ...this.outboxes.values()]) end.free();
    for (const loan of this.loans) this.giveBack(loan);
  }

  private async run(given: Omit<Run, 'scratch'>): Promise<Fault | undefined> {
    const { lanes, scratchBytes, tileLength } = given.program;
    try {
      this.checkRunning();
      const scratch = this.borrow('device', scratchBytes);
      const run = { ...given, scratch: scratch.pointer };
      // For each lane, a promise for the end of each tile.
      const ends: Promise<void>[][] = [];
      const reads: Promise<unknown>[] = [];
      for (const { steps, tiles, follows } of lanes) {
        const own: Promise<void>[] = [];
        for (let tile = 0; tile < tiles; tile++) {
          const [start, after] = [tile * tileLength, [own[tile - 1], ends[follows]?.[tile] ?? ends[follows]?.at(-1)]];
          own.push(
            Promise.all(after).then(async () => {
              for (const step of steps.filter(({ length }) => start === 0 || start < length))
                reads.push(...(await this.execute(run, step, start)));
            }),
          );
        }
        ends.push(own);
      }
      await Promise.all(ends.flat());
      await Promise.all(reads);
      this.giveBack(scratch);
      return undefined;
    } catch (error) {
      this.halt();
      if (error instanceof Stopped) return error.fault ?? new Promise(() => {});
      if (!(error instanceof CclError)) return faultOf(error);
      // A peer aborts the host link when it fails, and tells core the cause.
      if (error.code === 'ABORTED') return new Promise(() => {});
      return error.code === 'PEER_LOST'
        ? { code: error.code, message: error.message, peer: error.worldRanks[0] }
        : faultOf(error);
    }
  }

  /** Gives, for each tile sent, the promise that it has been read. */
  private async execute(run: Run, step: Instruction, start: number): Promise<Promise<unknown>[]> {
    const { gpu } = this;
    const count = Math.min(run.program.tileLength, step.length - start);
    const labelOf = ({ dtype }: Port): Label => ({
      call: run.call,
      fingerprint: run.work.fingerprint,
      bytes: count * elementBytes(dtype),
    });
    this.checkRunning();
    const slots = await Promise.all([
      ...step.from.map(
        (port) =>
          port.kind === 'queue' && this.inbox(port).take((label) => checkLabel(label, labelOf(port), port.peer)),
      ),
      ...step.to.map((port) => port.kind === 'queue' && this.outbox(port).reserve()),
    ]);
    this.checkRunning();

    if (count > 0) {
      const staged: { loan: Loan; bytes: Uint8Array; isTarget: boolean }[] = [];
      const pointers = [...step.from, ...step.to].map((port, index) => {
        if (port.kind === 'queue') return slots[index] as bigint;
        if (port.kind === 'scratch') return run.scratch + BigInt(port.offset);
        const place = placeIn(run[port.kind], port.offset + start * elementBytes(port.dtype), labelOf(port).bytes);
        if ('pointer' in place) return place.pointer;
        const [loan, isTarget] = [this.borrow('pinned', place.bytes.length), index >= step.from.length];
        if (!isTarget) loan.bytes?.set(place.bytes);
        staged.push({ loan, bytes: place.bytes, isTarget });
        return loan.pointer;
      });
      enqueueStep(
        gpu,
        run.work,
        { ...step, gives: step.to[0] },
        pointers.slice(0, step.from.length),
        pointers.slice(step.from.length),
        count,
      );
      await gpu.finished();
      this.checkRunning();
      for (const { loan, bytes, isTarget } of staged) {
        if (isTarget) bytes.set((loan.bytes as Uint8Array).subarray(0, bytes.length));
        this.giveBack(loan);
      }
    }
    const reads = step.to.filter(({ kind }) => kind === 'queue').map((port) => this.outbox(port).commit(labelOf(port)));
    await Promise.all(step.from.map((port) => port.kind === 'queue' && this.inbox(port).release()));
    return reads;
  }

  private borrow(kind: 'device' | 'pinned', bytes: number): Loan {
    const loan = this.gpu.borrow(kind, bytes);
    this.loans.add(loan);
    return loan;
  }

  private giveBack(loan: Loan): void {
    if (this.loans.delete(loan)) loan.giveBack();
  }

  private checkRunning(): void {
    if (this.halted) throw new Stopped(undefined);
  }

  private inbox(port: Port): Inbox {
    return this.endOf(this.inboxes, port, Inbox);
  }

  private outbox(port: Port): Outbox {
    return this.endOf(this.outboxes, port, Outbox);
  }

  private endOf<T>(ends: Map<string, T>, { peer, queue }: Port, End: new (line: Line) => T): T {
    const key = `${peer} ${queue}`;
    const { gpu, host } = this;
    const [ipc, fabric] = [this.ipc[peer], this.fabric?.peers.includes(peer) ? this.fabric : undefined];
    const end = ends.get(key) ?? new End({ gpu, host, peer: host.worldRanks.indexOf(peer), queue, ipc, fabric });
    ends.set(key, end);
    return end;
  }
}

function checkLabel({ call, fingerprint, bytes }: Label, due: Label, peer: number): void {
  if (call !== due.call || fingerprint !== due.fingerprint)
    throw new Stopped({ code: 'MISMATCH', message: 'a tile belongs to another call', peer, call });
  if (bytes !== due.bytes)
    throw new Stopped({ code: 'PROTOCOL', message: 'a tile has the wrong length for its call', peer });
}
