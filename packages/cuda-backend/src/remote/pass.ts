import { elementBytes, type Instruction, type Port } from '@ccl/core/internal';
import type { Launch } from '../driver.js';
import type { Loan } from '../gpu/gpu.js';
import { launchOf, merged, type Place } from '../step.js';
import type { Mapping, SharedEvent } from './exports.js';
import type { Fabric } from './fabric.js';
import type { Lent } from './lending.js';
import type { Note } from './notes.js';
import type { Bench, Inbox, Link, Offer, Outbox, Piece } from './queues.js';
import type { Run } from './run.js';
import type { Lease, Pool } from './stock.js';

/** An instruction, with what it has in one run. */
export interface Step extends Instruction {
  readonly gives: Port;
  /** Both are in the order of the ports, with a gap for each that is no queue. */
  readonly inboxes: readonly (Inbox | undefined)[];
  readonly outboxes: readonly (Outbox | undefined)[];
  readonly lent: Lent | undefined;
  /** The queues on which it has read or written anything provisional. */
  readonly unvouched: { readonly from: Set<Inbox>; readonly to: Set<Outbox> };
}

/** Where a step's outcome lies for the readers on one kind of link. */
interface Outcome extends Pick<Note, 'registered'> {
  readonly mapping?: Mapping;
  readonly pointer: bigint;
  readonly room?: Lease<Loan>;
}

/** Enqueues one range of elements for some steps that do not depend on each other, and tells their peers. */
export class Pass {
  /** Set if the host has something to do once the kernels have run. It resolves when that is done. */
  finished: Promise<void> | undefined;
  /** Whether ordinary arrays are written then. */
  delivers = false;
  private readonly launches: Launch[] = [];
  private readonly afterKernels: (() => void)[] = [];
  /** What it holds only while it is being made. */
  private readonly holds: (() => void)[] = [];
  private readonly read: Inbox[] = [];
  private readonly written: { step: Step; outbox: Outbox; bytes: number; outcome: Outcome | undefined }[] = [];
  private recorded: Lease<SharedEvent> | undefined;

  /** Each step's inboxes must have a piece, and its outboxes room for one. */
  constructor(
    private readonly run: Run,
    private readonly bench: Bench,
    steps: readonly Step[],
    private readonly start: number,
    length: number,
  ) {
    const { track } = bench;
    track.check();
    for (const step of steps) this.add(step, Math.min(length, step.length - start));
    for (const launch of merged(this.launches)) track.launch(launch);
    const leavesHost = this.written.some(({ outcome }) => outcome && !outcome.mapping);
    if (leavesHost || this.afterKernels.length > 0) {
      this.finished = track.finished().then(() => {
        track.check();
        for (const action of this.afterKernels) action();
      });
      bench.watch(this.finished);
    }
    for (const inbox of this.read) inbox.credit(this.event());
    for (const { step, outbox, bytes, outcome } of this.written) {
      const offer = this.offerOf(outbox, bytes, outcome);
      if (offer.note.isProvisional) step.unvouched.to.add(outbox);
      outbox.offer(offer, outcome && !outcome.mapping ? this.finished : undefined);
    }
    for (const letGo of this.holds) letGo();
  }

  private add(step: Step, count: number): void {
    const { from, to, inboxes, outboxes } = step;
    const bytesOf = ({ dtype }: Port) => count * elementBytes(dtype);
    const sources = from.map((port, index) => {
      const inbox = inboxes[index];
      return inbox ? this.consume(step, inbox, bytesOf(port)) : this.reach(port, count, 'in');
    });
    const targets = to.flatMap((port, index) => (outboxes[index] ? [] : this.reach(port, count, 'out')));
    const outcomes = new Map<Link, Outcome>();
    for (const outbox of outboxes.filter((each) => each !== undefined)) {
      const [{ link }, bytes] = [outbox.line, bytesOf(to[0])];
      if (count > 0 && !outcomes.has(link)) outcomes.set(link, this.outcomeFor(step, link, count, bytes));
      this.written.push({ step, outbox, bytes, outcome: outcomes.get(link) });
    }
    for (const { room } of outcomes.values()) if (room) targets.push(room.item.pointer);
    const launch = count > 0 && launchOf(this.run.task.work, step, sources, targets, count);
    if (launch) this.launches.push(launch);
  }

  private consume(step: Step, inbox: Inbox, bytes: number): bigint {
    const piece = inbox.piece as Piece;
    const { pointer, event, letGo, isProvisional } = piece;
    if (event !== undefined) this.bench.track.waitForPeer(event);
    if (isProvisional) {
      step.unvouched.from.add(inbox);
      this.run.isProvisional = true;
    }
    piece.pointer += BigInt(bytes);
    piece.bytes -= bytes;
    if (piece.bytes > 0) return pointer;
    inbox.piece = undefined;
    if (event !== undefined) this.read.push(inbox);
    if (letGo) this.afterKernels.push(letGo);
    return pointer;
  }

  /** Where a kernel finds a block of this rank's own, or leaves what is bound for it. */
  private reach(port: Port, count: number, direction: 'in' | 'out'): bigint {
    if (count === 0) return 0n;
    const place: Place = this.run.placeOf(port, this.start, count);
    if ('pointer' in place) return place.pointer;
    const room = this.bench.stock.take(this.bench.pinned, place.bytes.length);
    const staged = (room.item.bytes as Uint8Array).subarray(0, place.bytes.length);
    if (direction === 'in') staged.set(place.bytes);
    else this.afterKernels.push(() => place.bytes.set(staged));
    this.delivers ||= direction === 'out';
    this.afterKernels.push(room.hold());
    return room.item.pointer;
  }

  private outcomeFor({ lent }: Step, link: Link, count: number, bytes: number): Outcome {
    const { sharing, pinned } = this.bench;
    if (link === 'ipc' && lent) return { mapping: lent.mapping, pointer: this.reach(lent.port, count, 'in') };
    if (link === 'ipc') {
      const room = this.take(sharing.exports.staging, bytes);
      return { room, pointer: room.item.pointer, mapping: room.item.slab };
    }
    if (link === 'rdma') {
      const fabric = this.bench.fabric as Fabric;
      const room = this.take(fabric.slots, bytes);
      return { room, pointer: room.item.pointer, registered: fabric.placeOf(room.item) };
    }
    const room = this.take(pinned, bytes);
    return { room, pointer: room.item.pointer };
  }

  private offerOf({ line }: Outbox, bytes: number, outcome: Outcome | undefined): Offer {
    const { label, sharing } = this.bench;
    if (!outcome) return { note: { label, bytes, isProvisional: false }, holds: [] };
    const { mapping, pointer, registered, room } = outcome;
    const holds = room ? [room.hold()] : [];
    if (!mapping) {
      const data = registered ? undefined : room?.item.bytes?.subarray(0, bytes);
      return { note: { label, bytes, isProvisional: this.run.isProvisional, registered }, data, holds };
    }
    const event = this.event();
    const mapped = { memory: mapping.exported, offset: Number(pointer - mapping.pointer), event: event.item.exported };
    holds.push(event.hold(), ...[mapped.memory, mapped.event].map((each) => sharing.exports.mention(each, line.peer)));
    return { note: { label, bytes, isProvisional: true, mapped }, holds };
  }

  /** An event for all that is on the track, which serves every note and credit of this pass. */
  private event(): Lease<SharedEvent> {
    if (!this.recorded) {
      const { gpu, stream } = this.bench.track;
      this.recorded = this.take(this.bench.sharing.exports.events, 0);
      gpu.driver.record(gpu.index, stream, this.recorded.item.event);
    }
    return this.recorded;
  }

  private take<T extends { giveBack(): void }>(pool: Pool<T>, bytes: number): Lease<T> {
    const lease = this.bench.stock.take(pool, bytes);
    this.holds.push(lease.hold());
    return lease;
  }
}
