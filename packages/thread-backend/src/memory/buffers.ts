import { CclError, type HostDevice, type TypedArray } from '@ccl/core';
import { type Listener, newHostDevice } from '@ccl/core/backend';
import type { Board } from './board.js';
import { Heap } from './heap.js';

/** This much is never written, so it takes addresses and no memory. */
const BALLAST_BYTES = 2 ** 26;

/** The garbage collector does not count shared memory. It counts this in its place, and so runs before the heap is full. */
const ballast: ArrayBuffer[] = [];
let heldBytes = 0;

function weigh(change: number): void {
  heldBytes += change;
  if (ballast.length * BALLAST_BYTES > heldBytes + 2 * BALLAST_BYTES)
    ballast.length = Math.floor(heldBytes / BALLAST_BYTES);
  while ((ballast.length + 1) * BALLAST_BYTES <= heldBytes) ballast.push(new ArrayBuffer(BALLAST_BYTES));
}

const dropped = new FinalizationRegistry<() => void>((free) => free());

/**
 * A rank's `device.alloc`. Each buffer has a `SharedArrayBuffer` object of its own over the job's memory. Every view of
 * the buffer refers to that object, so the block can go back to the heap once the object has been collected.
 */
export class Buffers {
  /** Set once core listens. */
  core: Pick<Listener, 'whenUnused'> | undefined;
  readonly device: HostDevice;
  private readonly heap: Heap;
  private readonly frees = new WeakMap<ArrayBufferLike, () => void>();

  constructor(
    private readonly board: Board,
    rank: number,
  ) {
    this.heap = new Heap(board, rank);
    this.device = newHostDevice({ provide: (bytes) => this.provide(bytes), manage: (array) => this.manage(array) });
  }

  /** As `Queues.canonical`. */
  canonical(buffer: ArrayBufferLike): ArrayBufferLike {
    return this.frees.has(buffer) ? this.board.buffer : buffer;
  }

  private provide(bytes: number): Uint8Array | undefined {
    if (bytes === 0) return undefined;
    const { heap, board } = this;
    const address = bytes <= board.layout.heapBytes ? heap.allocate(bytes) : undefined;
    if (address === undefined) {
      const room = `the heap that all ranks share has ${board.layout.heapBytes} bytes, of which ${heap.freeBytes} are free`;
      throw new CclError(
        'LIMIT',
        `cannot allocate ${bytes} bytes: ${room}. Call free() on buffers, or raise heapBytes.`,
      );
    }
    const [own, free] = [structuredClone(board.buffer), freeing(heap, address, bytes)];
    this.frees.set(own, free);
    dropped.register(own, free, free);
    weigh(bytes);
    return new Uint8Array(own, address, bytes);
  }

  private manage(array: TypedArray): (() => void) | undefined {
    const free = this.frees.get(array.buffer);
    if (!free) return undefined;
    return () => {
      dropped.unregister(free);
      this.core?.whenUnused(array, free);
    };
  }
}

/** It is made apart from the buffer's object, which it must not keep alive. */
function freeing(heap: Heap, address: number, bytes: number): () => void {
  return () => {
    heap.free(address, bytes);
    weigh(-bytes);
  };
}
