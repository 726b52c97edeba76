import type { Device, DeviceBuffer } from '../data/buffer.js';
import { whenSettled } from './call-promise.js';
import type { Caller } from './request.js';

/** The device buffers that one call has allocated. */
export class Allocations {
  private readonly buffers: DeviceBuffer[] = [];

  add<B extends DeviceBuffer>(buffer: B): B {
    this.buffers.push(buffer);
    return buffer;
  }

  /** The same device, whose buffers are added here. */
  on(device: Device): Device {
    return { kind: device.kind, alloc: (dtype, length) => this.add(device.alloc(dtype, length)) };
  }

  by({ rank, size, device }: Caller): Caller {
    return { rank, size, device: this.on(device) };
  }

  free(): void {
    for (const buffer of this.buffers.splice(0)) buffer.free();
  }
}

/** Frees what a call has allocated if it throws or rejects, since its caller then never sees those buffers. */
export function freeingOnFailure<T>(call: (allocations: Allocations) => T): T {
  const allocations = new Allocations();
  try {
    const outcome = call(allocations);
    if (outcome instanceof Promise) whenSettled(outcome, (error) => error && allocations.free());
    return outcome;
  } catch (error) {
    allocations.free();
    throw error;
  }
}
