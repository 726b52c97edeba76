// CUDA forbids freeing memory or an event that another process has open. So whatever is exported is kept until each
// rank that was told of it has answered that it has closed it, or has exited.

import type { Message } from '@ccl/core/backend';
import { deferred } from '@ccl/core/internal';
import { type Gpu, PAGE_BYTES } from '../gpu/gpu.js';
import type { Allocation } from '../memory/allocation.js';
import type { Ref } from './notes.js';
import { type Pool, type Slab, Slabs } from './stock.js';

/** An allocation or an event that other ranks may have open. */
export class Export implements Ref {
  /** The start-up ranks that have been told of it and have not let go. */
  readonly importers = new Set<number>();
  /** What gives up each of the holdings that it keeps. */
  readonly retained = new Set<() => void>();
  /** How many mentions of it are not known to have been read. */
  unread = 0;
  isWithdrawn = false;

  constructor(
    readonly id: number,
    readonly handle: Uint8Array,
  ) {}
}

/** Exported memory, from its first byte. */
export interface Mapping extends Slab {
  readonly exported: Export;
}

export interface SharedEvent {
  readonly event: bigint;
  readonly exported: Export;
  giveBack(): void;
}

/** One allocation of CUDA's that buffers lie in. It has no mapping if CUDA would not export it. */
interface Base {
  readonly id: number;
  readonly mapping: Mapping | undefined;
  users: number;
}

/** All that one rank has opened to other processes. */
export class Exports {
  /** Where data is put for others to read, if they cannot read it where it lies. */
  readonly staging = new Slabs<Mapping>((bytes) => {
    const pointer = this.gpu.malloc(bytes);
    return { pointer, exported: this.add(this.gpu.driver.exportMemory(this.gpu.index, pointer), pointer) };
  });
  readonly events: Pool<SharedEvent> = { borrow: () => this.idleEvents.pop() ?? this.newEvent() };
  private readonly idleEvents: SharedEvent[] = [];
  private readonly all = new Map<number, Export>();
  private readonly bases = new Map<bigint, Base>();
  /** Null for another owner's memory that has been in one call. */
  private readonly found = new WeakMap<Allocation, Pick<Base, 'mapping'> | null>();
  private readonly exited = new Set<number>();
  private onEmpty: (() => void) | undefined;
  private nextId = 1;

  constructor(
    private readonly gpu: Gpu,
    private readonly post: (to: number, message: Message) => void,
  ) {}

  /**
   * How other processes can read an allocation in place, if they can. Opening and closing one costs more than a copy of
   * it, so another owner's memory, which is often wrapped anew for each call, is exported only for its second call.
   */
  mappingOf(allocation: Allocation): Mapping | undefined {
    let found = this.found.get(allocation);
    if (!found) {
      found =
        found === undefined && allocation.origin.isForeign ? null : (this.share(allocation) ?? { mapping: undefined });
      this.found.set(allocation, found);
    }
    return found?.mapping?.exported.isWithdrawn ? undefined : found?.mapping;
  }

  /** Notes that a rank is being told of an export. The result is to be called once that rank has opened it. */
  mention(exported: Export, to: number): () => void {
    if (!this.exited.has(to)) exported.importers.add(to);
    exported.unread++;
    return () => void exported.unread--;
  }

  onUnmapped(from: number, id: number): void {
    const exported = this.all.get(id);
    if (exported?.importers.delete(from)) this.releaseIfClosed(exported);
  }

  onExit(peer: number): void {
    this.exited.add(peer);
    for (const id of this.all.keys()) this.onUnmapped(peer, id);
  }

  /** Withdraws everything. What a silent rank still has open after `patienceMs` is never freed. */
  async close(patienceMs: number): Promise<void> {
    for (const exported of this.all.values()) this.withdraw(exported);
    if (this.all.size === 0) return;
    const { promise, resolve } = deferred();
    const timer = setTimeout(resolve, patienceMs);
    this.onEmpty = resolve;
    await promise;
    clearTimeout(timer);
  }

  private add(handle: Uint8Array, held?: bigint): Export {
    const exported = new Export(this.nextId++, handle);
    this.all.set(exported.id, exported);
    if (held === undefined) return exported;
    // It is made for this use alone, and the GPU may stay open for a communicator that `grow` makes.
    const letGo = this.gpu.holdings.retain(held);
    exported.retained.add(letGo).add(() => this.gpu.holdings.release(held));
    return exported;
  }

  private newEvent(): SharedEvent {
    const { gpu } = this;
    const event = gpu.hold(gpu.driver.createEvent(gpu.index, true), 'destroyEvent');
    const exported = this.add(gpu.driver.exportEvent(gpu.index, event), event);
    const shared: SharedEvent = { event, exported, giveBack: () => this.idleEvents.push(shared) };
    return shared;
  }

  private share(allocation: Allocation): Base | undefined {
    const { pointer, bytes, handle, isForeign } = allocation.origin;
    const whole = this.gpu.driver.allocationOf(this.gpu.index, pointer);
    if (!whole || whole.bytes < PAGE_BYTES || pointer + BigInt(bytes) > whole.base + BigInt(whole.bytes))
      return undefined;
    const base = this.baseAt(whole.base, whole.id);
    const exported = base.mapping?.exported;
    const letGo = exported && handle !== undefined ? this.gpu.holdings.retain(handle) : () => {};
    exported?.retained.add(letGo);
    base.users++;
    allocation.withdraw = () => {
      if (--base.users === 0 || !isForeign) this.forget(whole.base, base);
      else if (exported?.retained.delete(letGo)) letGo();
    };
    return base;
  }

  private baseAt(pointer: bigint, id: number): Base {
    const known = this.bases.get(pointer);
    if (known?.id === id) return known;
    // Its owner has freed it, and CUDA has given the address to another.
    if (known) this.forget(pointer, known);
    const base = { id, mapping: this.tryToExport(pointer), users: 0 };
    this.bases.set(pointer, base);
    return base;
  }

  /** Memory from a stream-ordered pool, for one, has no IPC handle. */
  private tryToExport(pointer: bigint): Mapping | undefined {
    try {
      return { pointer, exported: this.add(this.gpu.driver.exportMemory(this.gpu.index, pointer)) };
    } catch {
      return undefined;
    }
  }

  private forget(pointer: bigint, base: Base): void {
    if (this.bases.get(pointer) === base) this.bases.delete(pointer);
    if (base.mapping) this.withdraw(base.mapping.exported);
  }

  private withdraw(exported: Export): void {
    if (exported.isWithdrawn) return;
    exported.isWithdrawn = true;
    const { id, importers, unread } = exported;
    for (const importer of importers) this.post(importer, { type: 'unmap', context: 0, id, isUnread: unread > 0 });
    this.releaseIfClosed(exported);
  }

  private releaseIfClosed({ id, isWithdrawn, importers, retained }: Export): void {
    if (!isWithdrawn || importers.size > 0) return;
    this.all.delete(id);
    for (const letGo of retained) letGo();
    retained.clear();
    if (this.all.size === 0) this.onEmpty?.();
  }
}
