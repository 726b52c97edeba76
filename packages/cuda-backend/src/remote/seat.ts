import type { CclError } from '@ccl/core';
import type { AnyEndpoint } from '@ccl/core/internal';
import { readCpuList } from '@ccl/tcp-backend/internal';
import { countDevices, type Driver, deviceError } from '../driver.js';
import { type Tenancy, tenancyOf } from '../endpoint.js';
import { Flights } from '../gpu/flights.js';
import { Gpu } from '../gpu/gpu.js';
import type { Site } from '../memory/device.js';
import { Pins } from '../memory/pinned.js';
import { checkRankCount } from '../step.js';
import { pciFolderOf } from './meeting.js';

export interface Held extends Site {
  readonly tenancy: Tenancy;
}

/** A process's GPU, which it keeps as its job grows. It is open for as long as any of its endpoints is. */
export class Seat {
  private held: Held | undefined;
  private holders = 0;

  constructor(private readonly load: () => Driver) {}

  /** Whether an endpoint that closes now is the last. */
  get isLast(): boolean {
    return this.holders === 1;
  }

  take({ size, localRank }: AnyEndpoint): Held | CclError {
    try {
      checkRankCount(size);
      this.held ??= this.open(localRank);
      this.holders++;
      return this.held;
    } catch (error) {
      return deviceError(error);
    }
  }

  leave(): void {
    if (--this.holders > 0) return;
    this.held?.gpu.close();
    this.held = undefined;
  }

  private open(localRank: number): Held {
    const driver = this.load();
    const gpu = new Gpu(driver, localRank % countDevices(driver));
    try {
      // It keeps to the GPU's NUMA node before the host link starts its thread, which inherits that.
      driver.bindThread(readCpuList(`${pciFolderOf(gpu)}/local_cpulist`));
      const site = { gpu, flights: new Flights(), pins: new Pins() };
      return { ...site, tenancy: tenancyOf(site) };
    } catch (error) {
      gpu.close();
      throw error;
    }
  }
}
