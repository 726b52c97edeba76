import { type Gpu, PAGE_BYTES } from '../gpu/gpu.js';
import type { Origin } from './allocation.js';

/** A buffer of this size or more gets whole pages, so that other processes can read it in place. */
const LEAST_SHARED_BYTES = PAGE_BYTES / 2;

/** How many smaller ones are kept when they are freed. Calls make and free their own, and freeing waits for the device. */
const KEPT_BUFFERS = 8;

/** Gives `device.alloc` its memory. */
export class Heap {
  private readonly kept: { readonly pointer: bigint; readonly bytes: number }[] = [];

  constructor(private readonly gpu: Gpu) {}

  /** The memory is zeroed. */
  allocate(wanted: number): Origin {
    const { gpu, kept } = this;
    const bytes = wanted < LEAST_SHARED_BYTES ? wanted : Math.ceil(wanted / PAGE_BYTES) * PAGE_BYTES;
    const index = kept.findIndex((buffer) => buffer.bytes === bytes);
    const pointer = index < 0 ? gpu.malloc(bytes) : kept.splice(index, 1)[0].pointer;
    gpu.fill(pointer, 0, bytes);
    return {
      pointer,
      bytes,
      handle: pointer,
      isForeign: false,
      release: (isLent) => this.release(pointer, bytes, isLent),
    };
  }

  private release(pointer: bigint, bytes: number, isLent: boolean): void {
    const { gpu, kept } = this;
    // While a stream waits for a process that has died, nothing can be freed, and so all is kept for reuse.
    const isStalled = gpu.completions.stalled.size > 0;
    if (isLent) gpu.holdings.release(pointer);
    else kept.push({ pointer, bytes });
    const small = kept.filter((buffer) => buffer.bytes < LEAST_SHARED_BYTES).slice(-KEPT_BUFFERS);
    for (const buffer of isStalled ? [] : kept.splice(0, Infinity, ...small))
      if (!small.includes(buffer)) gpu.holdings.release(buffer.pointer);
  }
}
