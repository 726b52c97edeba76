import type { Extent } from '../gpu/flight.js';
import type { Flights } from '../gpu/flights.js';
import type { Gpu } from '../gpu/gpu.js';

/** Where an allocation's memory has come from. */
export interface Origin {
  readonly pointer: bigint;
  readonly bytes: number;
  /** What keeps it among the GPU's holdings. Memory that is only wrapped has none. */
  readonly handle?: bigint | object;
  /** Whether it is another owner's, and so may lie anywhere in an allocation of CUDA's. */
  readonly isForeign: boolean;
  /** If it `isLent`, another library may still be using it. */
  release(isLent: boolean): void;
}

/** What a buffer and its views share. */
export class Allocation {
  freed = false;
  /** Whether calls can no longer reach the memory, which is some time after `freed`. */
  gone = false;
  /** Whether a tensor has been made of it. */
  isLent = false;
  /** Set while other processes may have the memory open. It is called before the memory is released. */
  withdraw: (() => void) | undefined;
  private readonly copies = new Set<Promise<unknown>>();

  /** `unused` resolves once no pending call or open window needs the memory. */
  constructor(
    readonly gpu: Gpu,
    readonly flights: Flights,
    readonly origin: Origin,
    private readonly unused: () => Promise<unknown>,
  ) {}

  async during(copy: Promise<void>): Promise<void> {
    this.copies.add(copy);
    await copy.finally(() => this.copies.delete(copy));
  }

  async free(): Promise<void> {
    if (this.freed) return;
    this.freed = true;
    await Promise.allSettled([this.unused(), ...this.copies]);
    await this.flights.detachedOn(extentAt(this.origin.pointer, this.origin.bytes, true));
    this.gone = true;
    this.withdraw?.();
    this.origin.release(this.isLent);
  }
}

export const extentAt = (pointer: bigint, bytes: number, isWritten: boolean): Extent => ({
  start: Number(pointer),
  end: Number(pointer) + bytes,
  isWritten,
});
