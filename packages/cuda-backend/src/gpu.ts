import { setTimeout as sleep, setImmediate as yieldTurn } from 'node:timers/promises';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';
import { type Driver, deviceError } from './driver.js';

/** For this long an event is polled on every turn of the event loop, and after that every millisecond. */
const EAGER_POLL_MS = 5;

/** Memory that is borrowed from a pool. Only pinned memory has `bytes`. */
export interface Loan {
  readonly pointer: bigint;
  readonly bytes?: Uint8Array;
  giveBack(): void;
}

/** One device, and all that the ranks of one `open` hold on it. Its ranks share one stream. */
export class Gpu {
  readonly stream: bigint;
  /** For zeroing and for the caller's own reads and writes, so that those do not queue behind calls. */
  readonly sideStream: bigint;
  /** The other GPUs whose memory this one's kernels can reach. */
  readonly peers = new Set<Gpu>();
  /** Set once something that no call was waiting for has failed. The next call, or closing, then fails with it. */
  private defect: unknown;
  closed = false;
  private readonly held = new Map<bigint, () => void>();
  private readonly idleEvents: bigint[] = [];
  private readonly idleLoans = new Map<number, Loan[]>();

  constructor(
    readonly driver: Driver,
    readonly index: number,
  ) {
    try {
      const newStream = () => this.hold(driver.createStream(index), 'destroyStream');
      [this.stream, this.sideStream] = [newStream(), newStream()];
    } catch (error) {
      this.releaseAll();
      throw error;
    }
  }

  /** Remembers a handle, to be released by `release` or at the end. */
  hold(
    handle: bigint,
    by: 'free' | 'freePinned' | 'destroyStream' | 'destroyEvent' | 'destroyGraph' | 'closeImport',
  ): bigint {
    this.held.set(handle, () => this.driver[by](this.index, handle));
    return handle;
  }

  release(handle: bigint): void {
    try {
      this.held.get(handle)?.();
    } catch (error) {
      this.defect ??= error;
    }
    this.held.delete(handle);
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

  /** Device memory that others may come to know by a handle or a key, and that is therefore not pooled. */
  own(bytes: number): Loan {
    const pointer = this.malloc(bytes);
    return { pointer, giveBack: () => this.release(pointer) };
  }

  /** Working memory. It is kept for reuse, since allocating and freeing make the device wait. */
  borrow(kind: 'device' | 'pinned', bytes: number): Loan {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, 4096)));
    const key = kind === 'device' ? size : -size;
    const idle = this.idleLoans.get(key) ?? [];
    this.idleLoans.set(key, idle);
    const loan: Loan = idle.pop() ?? {
      ...(kind === 'device' ? { pointer: this.malloc(size) } : this.mallocPinned(size)),
      giveBack: () => idle.push(loan),
    };
    return loan;
  }

  /** Makes this GPU's stream wait for what is now on a stream of `other`. */
  follow(other: Gpu, stream = other.stream): void {
    const event = other.record(stream);
    this.driver.wait(this.index, this.stream, event);
    other.idleEvents.push(event);
  }

  /** Resolves once what is now on the stream is done. It polls, because CUDA never calls back after a fault. */
  async finished(stream = this.stream): Promise<void> {
    const event = this.record(stream);
    const start = performance.now();
    do await (performance.now() - start < EAGER_POLL_MS ? yieldTurn() : sleep(1));
    while (!this.closed && !this.driver.hasHappened(this.index, event));
    if (this.closed) throw new CclError('CLOSED', "the buffer's communicator has been closed");
    this.idleEvents.push(event);
  }

  /** Blocks until nothing is running, as far as a device that may have failed allows. */
  quiesce(): void {
    for (const stream of this.closed ? [] : [this.stream, this.sideStream]) {
      try {
        this.driver.synchronize(this.index, stream);
      } catch (error) {
        this.defect ??= error;
      }
    }
  }

  /** Nothing may be running that uses this GPU's memory. */
  releaseAll(): void {
    this.closed = true;
    for (const handle of [...this.held.keys()].reverse()) this.release(handle);
  }

  /** Throws what went wrong while no call was waiting. */
  checkSound(): void {
    if (this.defect) throw deviceError(this.defect);
  }

  private mallocPinned(bytes: number): Omit<Loan, 'giveBack'> {
    const { pointer, buffer } = this.driver.mallocPinned(this.index, bytes);
    return { pointer: this.hold(pointer, 'freePinned'), bytes: new Uint8Array(buffer) };
  }

  private record(stream: bigint): bigint {
    this.checkSound();
    const event = this.idleEvents.pop() ?? this.hold(this.driver.createEvent(this.index), 'destroyEvent');
    this.driver.record(this.index, stream, event);
    return event;
  }
}
