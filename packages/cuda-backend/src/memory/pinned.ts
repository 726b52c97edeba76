import type { Memory } from '@ccl/core/backend';
import { forbidTransfer } from '@ccl/tcp-backend/internal';
import type { Gpu } from '../gpu/gpu.js';

/** Where the devices of one `open` find the buffers of pinned arrays. */
export class Pins {
  private readonly pinned = new Map<object, { readonly gpu: Gpu; readonly base: bigint }>();

  /** Zeroed memory. It stays valid once it is unpinned, as that of any array does. */
  allocate(gpu: Gpu, bytes: number): ArrayBuffer {
    const { driver, index, holdings } = gpu;
    const pages = driver.newPages(bytes);
    forbidTransfer(pages);
    this.pinned.set(pages, { gpu, base: driver.pin(index, pages) });
    return holdings.add(pages, () => driver.unpin(index, pages));
  }

  /** Undefined for an ordinary array. */
  pointerOf({ buffer, byteOffset }: Pick<Memory, 'buffer' | 'byteOffset'>): bigint | undefined {
    const base = this.pinned.get(buffer)?.base;
    return base === undefined ? undefined : base + BigInt(byteOffset);
  }

  /** Keeps a pinned array so until the result is called. */
  retain({ buffer }: Pick<Memory, 'buffer'>): () => void {
    return this.pinned.get(buffer)?.gpu.holdings.retain(buffer) ?? (() => {});
  }

  /** Calls that start from now on treat its arrays as ordinary ones. */
  release({ buffer }: Pick<Memory, 'buffer'>): void {
    this.pinned.get(buffer)?.gpu.holdings.release(buffer);
    this.pinned.delete(buffer);
  }
}
