import { CclError } from '@ccl/core';
import { cached, reasonText } from '@ccl/core/internal';
import { type Driver, deviceError } from '../driver.js';
import { Completions } from './completions.js';
import { Holdings, Stalls } from './holdings.js';

/** CUDA carves smaller allocations out of pages of this size, and an IPC handle exposes whole pages. */
export const PAGE_BYTES = 2 << 20;

const GUARD_BYTES = 4;
const GUARDS_PER_ALLOCATION = 64;

/** Memory that is borrowed from a pool. Only pinned memory has `bytes`. */
export interface Loan {
  readonly pointer: bigint;
  readonly bytes?: Uint8Array;
  giveBack(): void;
}

/** One device, and all that the ranks of one `open` hold on it. */
export class Gpu {
  /** For what must not queue behind calls: zeroing, the caller's own reads and writes, and raising guards. */
  readonly sideStream: bigint;
  /** The other GPUs whose memory this one's kernels can reach. */
  readonly peers = new Set<Gpu>();
  readonly stalls: Stalls;
  readonly holdings: Holdings;
  readonly completions = new Completions((event) => this.driver.hasHappened(this.index, event));
  closed = false;
  private readonly idleEvents: bigint[] = [];
  private readonly idleGuards: bigint[] = [];
  private readonly idleLoans = new Map<number, Loan[]>();

  constructor(
    readonly driver: Driver,
    readonly index: number,
  ) {
    this.stalls = Stalls.of(driver, index);
    this.holdings = new Holdings(this.stalls);
    this.sideStream = this.hold(driver.createStream(index, true), 'destroyStream');
  }

  /** Remembers a handle, to be released through `holdings` or at the end. */
  hold(handle: bigint, by: 'free' | 'freePinned' | 'destroyStream' | 'destroyEvent' | 'destroyGraph'): bigint {
    return this.holdings.add(handle, () => this.driver[by](this.index, handle));
  }

  malloc(bytes: number): bigint {
    const { driver, index } = this;
    try {
      return this.hold(driver.malloc(index, bytes), 'free');
    } catch (cause) {
      const text = `cannot allocate ${bytes} bytes on GPU ${index}, which has ${driver.freeBytes(index)} free: ${reasonText(cause)}`;
      throw new CclError('DEVICE', text, { cause });
    }
  }

  /** It blocks until the memory is filled, so that any stream may use it at once. */
  fill(pointer: bigint, byte: number, bytes: number): void {
    this.driver.fill(this.index, this.sideStream, pointer, byte, bytes);
    this.driver.synchronize(this.index, this.sideStream);
  }

  /** Working memory. It is kept for reuse, since allocating and freeing make the device wait. */
  borrow(kind: 'device' | 'pinned', bytes: number): Loan {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, 4096)));
    const idle = cached(this.idleLoans, kind === 'device' ? size : -size, (): Loan[] => [], Infinity);
    const loan: Loan = idle.pop() ?? {
      ...(kind === 'device' ? { pointer: this.malloc(size) } : this.mallocPinned(size)),
      giveBack: () => idle.push(loan),
    };
    return loan;
  }

  /** A word that is 0. Kernels that are launched with it do nothing once it has been raised. */
  takeGuard(): bigint {
    if (this.idleGuards.length === 0) {
      const first = this.malloc(GUARD_BYTES * GUARDS_PER_ALLOCATION);
      this.fill(first, 0, GUARD_BYTES * GUARDS_PER_ALLOCATION);
      for (let at = 0; at < GUARDS_PER_ALLOCATION; at++) this.idleGuards.push(first + BigInt(at * GUARD_BYTES));
    }
    return this.idleGuards.pop() as bigint;
  }

  raiseGuard(guard: bigint): Promise<void> {
    this.driver.fill(this.index, this.sideStream, guard, 1, GUARD_BYTES);
    return this.finished(this.sideStream);
  }

  /** No kernel that has it may be left on a stream. */
  returnGuard(guard: bigint, wasRaised: boolean): void {
    if (wasRaised) this.fill(guard, 0, GUARD_BYTES);
    this.idleGuards.push(guard);
  }

  /** An event for what is now on a stream. It is to be passed to `recycle` once it is no longer asked or waited for. */
  record(stream: bigint): bigint {
    this.checkOpen();
    const event = this.idleEvents.pop() ?? this.hold(this.driver.createEvent(this.index), 'destroyEvent');
    try {
      this.driver.record(this.index, stream, event);
    } catch (error) {
      this.recycle(event);
      throw error;
    }
    return event;
  }

  recycle(event: bigint): void {
    this.idleEvents.push(event);
  }

  /** Resolves once what is now on the stream is done. */
  async finished(stream: bigint): Promise<void> {
    const event = this.record(stream);
    await this.completions.of(stream, event);
    this.recycle(event);
  }

  /** Blocks until a stream is idle, as far as a device that may have failed allows. */
  quiesce(stream: bigint): void {
    try {
      if (!this.closed) this.driver.synchronize(this.index, stream);
    } catch (error) {
      this.holdings.defect ??= error;
    }
  }

  /** No call's work may be running that uses this GPU's memory. */
  close(): void {
    this.quiesce(this.sideStream);
    this.closed = true;
    this.completions.close(closedError());
    this.holdings.releaseAll();
  }

  checkOpen(): void {
    if (this.closed) throw closedError();
  }

  /** Throws what went wrong while no call was waiting. */
  checkSound(): void {
    if (this.holdings.defect) throw deviceError(this.holdings.defect);
  }

  private mallocPinned(bytes: number): Omit<Loan, 'giveBack'> {
    const { pointer, buffer } = this.driver.mallocPinned(this.index, bytes);
    return { pointer: this.hold(pointer, 'freePinned'), bytes: new Uint8Array(buffer) };
  }
}

const closedError = () => new CclError('CLOSED', "the device's communicator has been closed");
