import { cached } from '@ccl/core/internal';
import { type Loan, PAGE_BYTES } from '../gpu/gpu.js';

const LEAST_SLOT_BYTES = 4096;

interface Returnable {
  giveBack(): void;
}

/** A pool of the whole rank's. */
export interface Pool<T extends Returnable> {
  borrow(bytes: number): T;
}

/** Memory that is costly to make, as what is exported or registered is. */
export type Slab = Omit<Loan, 'giveBack'>;

/** Room in a slab. */
export interface Slot<S extends Slab> extends Loan {
  readonly slab: S;
  readonly offset: number;
}

/** Carves slots out of slabs of a page or more, which it keeps. */
export class Slabs<S extends Slab> implements Pool<Slot<S>> {
  private readonly idle = new Map<number, Slot<S>[]>();

  constructor(private readonly make: (bytes: number) => S) {}

  borrow(bytes: number): Slot<S> {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, LEAST_SLOT_BYTES)));
    const idle = cached(this.idle, size, (): Slot<S>[] => []);
    if (idle.length > 0) return idle.pop() as Slot<S>;
    const slabBytes = Math.max(size, PAGE_BYTES);
    const slab = this.make(slabBytes);
    for (let offset = 0; offset < slabBytes; offset += size) {
      const room = { pointer: slab.pointer + BigInt(offset), bytes: slab.bytes?.subarray(offset, offset + size) };
      const slot: Slot<S> = { ...room, slab, offset, giveBack: () => idle.push(slot) };
      idle.push(slot);
    }
    return idle.pop() as Slot<S>;
  }
}

/** Something that a track has borrowed, with a count of those that are using it. */
export class Lease<T extends Returnable = Returnable> {
  users = 0;

  constructor(
    readonly pool: Pool<T>,
    readonly bytes: number,
    readonly item: T,
  ) {}

  /** Keeps it from being taken again until the result is called. */
  hold(): () => void {
    this.users++;
    return () => void this.users--;
  }
}

/**
 * What one track has borrowed. The track may use a thing again as soon as its stream is ordered after the last use,
 * which is long before any other stream may.
 */
export class Stock {
  private readonly leases: Lease[] = [];

  /** The caller is to hold it before it takes anything else. */
  take<T extends Returnable>(pool: Pool<T>, bytes: number): Lease<T> {
    const idle = this.leases.find((lease) => lease.users === 0 && lease.pool === pool && lease.bytes >= bytes);
    if (idle) return idle as Lease<T>;
    const lease = new Lease(pool, bytes, pool.borrow(bytes));
    this.leases.push(lease);
    return lease;
  }

  giveBack(): void {
    for (const { item } of this.leases.splice(0)) item.giveBack();
  }
}
