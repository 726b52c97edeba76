import { totalmem } from 'node:os';
import { CclError, type TypedArray } from '@ccl/core';
import { type Listener, newHostDevice } from '@ccl/core/backend';
import { Users } from '@ccl/core/internal';
import { memoryLimits } from './launch/control-groups.js';
import { loadAddon } from './native/addon.js';

const MIB = 2 ** 20;
/** Smaller buffers are left to the garbage collector, unless memory runs short. */
const LEAST_RETURNED_BYTES = MIB;
/** How much is taken between two looks at a control group, which other ranks may be filling too. */
const STRIDE_BYTES = 4 * MIB;
/** What is left for the rest of the program to fail in. */
const RESERVE_BYTES = 32 * MIB;
const PAGE_BYTES = 4096;

type Provide = (bytes: number) => ArrayBuffer | undefined;

const mebibytes = (bytes: number) => `${Math.round(bytes / MIB)} MiB`;

/** Gives a buffer's pages back to the system. Without the addon, only the garbage collector can. */
function discard(memory: TypedArray): void {
  const addon = loadAddon();
  if (typeof addon !== 'string') addon.discard(memory);
}

/** Keeps what `device.alloc` gives within a container's memory, and returns it as soon as it is freed. */
export class HostMemory {
  readonly device = newHostDevice({
    provide: (bytes) => this.provide?.(bytes),
    manage: (memory) => this.manage(memory),
  });
  private readonly users = new Users();
  private provide: Provide | undefined;
  private uncheckedBytes = 0;
  /** The smaller buffers that have been freed and may not have been collected. */
  private readonly spare = new Set<WeakRef<TypedArray>>();
  private readonly collected = new FinalizationRegistry<WeakRef<TypedArray>>((ref) => this.spare.delete(ref));

  constructor(private readonly limits = memoryLimits()) {}

  /** Shared memory that is dropped but not freed comes back only when the event loop turns, so it gets a quarter. */
  get mostSharedBytes(): number {
    return (this.limits[0]?.bytes ?? totalmem()) / 4;
  }

  /** An endpoint uses the device until it calls what this returns. New buffers come from the latest. */
  attach(core: Pick<Listener, 'whenUnused'>, provide?: Provide): () => void {
    const detach = this.users.add(core);
    this.provide = provide;
    return detach;
  }

  readonly manage = (memory: TypedArray): (() => void) | undefined => {
    if (this.limits.length > 0) this.commit(memory);
    const isLarge = memory.byteLength >= LEAST_RETURNED_BYTES;
    if (!isLarge && (this.limits.length === 0 || memory.byteLength < 2 * PAGE_BYTES)) return undefined;
    return () => this.users.whenUnused(memory, () => (isLarge ? discard(memory) : this.keepSpare(memory)));
  };

  private keepSpare(memory: TypedArray): void {
    const ref = new WeakRef(memory);
    this.spare.add(ref);
    this.collected.register(memory, ref);
  }

  /** The kernel charges a page when it is first written, and kills for it. So each is written here, while there is room. */
  private commit(memory: TypedArray): void {
    const { byteLength } = memory;
    const bytes = byteLength < PAGE_BYTES ? [] : new Uint8Array(memory.buffer);
    for (let start = 0; start < byteLength; start += STRIDE_BYTES) {
      const end = Math.min(start + STRIDE_BYTES, byteLength);
      this.uncheckedBytes += end - start;
      if (this.uncheckedBytes >= STRIDE_BYTES) this.checkRoom(memory, start);
      for (let at = start; at < Math.min(end, bytes.length); at += PAGE_BYTES) bytes[at] = 0;
    }
  }

  private checkRoom(memory: TypedArray, takenBytes: number): void {
    for (const limit of this.limits) {
      const fits = () => limit.used() - takenBytes + memory.byteLength + RESERVE_BYTES <= limit.bytes;
      if (fits()) continue;
      for (const ref of this.spare) discard(ref.deref() ?? new Uint8Array());
      this.spare.clear();
      if (fits()) continue;
      discard(memory);
      const used = limit.used();
      const room = `this container or control group may hold ${mebibytes(limit.bytes)}, and has ${mebibytes(used)} in use`;
      throw new CclError('LIMIT', `cannot allocate ${memory.byteLength} bytes: ${room}`);
    }
    this.uncheckedBytes = 0;
  }
}
