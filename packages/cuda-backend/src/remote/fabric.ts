import { closeSync } from 'node:fs';
import type { Fault } from '@ccl/core/backend';
import { Gateway, type Place, type RdmaDevice, type Region } from '@ccl/tcp-backend/internal';
import type { Gpu } from '../gpu.js';
import { TILE_BYTES } from './tiles.js';

/** Room for one tile. It has `bytes` if it is pinned host memory, and `region` if it is registered. */
export interface Slot {
  readonly pointer: bigint;
  readonly bytes?: Uint8Array;
  readonly region?: Region;
  giveBack(): void;
}

/** How the adapter reaches tiles: in the GPU's memory, by one of two kernel interfaces, or in pinned memory. */
type Reach = 'dmabuf' | 'peermem' | 'staged';

/** A rank's RDMA to the GPUs of other hosts. Ranks need not have the same reach. */
export class Fabric {
  readonly gateway: Gateway;
  readonly reach: Reach;
  private readonly regions = new Set<Region>();

  constructor(
    private readonly gpu: Gpu,
    private readonly device: RdmaDevice,
    size: number,
    readonly peers: readonly number[],
  ) {
    const probe = gpu.malloc(TILE_BYTES);
    this.reach = (['dmabuf', 'peermem'] as const).find((reach) => this.works(reach, probe)) ?? 'staged';
    gpu.release(probe);
    this.gateway = new Gateway(device, [...new Array(size).keys()], peers);
  }

  newSlot(access: 'none' | 'read'): Slot {
    const { gpu, device, reach } = this;
    const memory = reach === 'staged' ? gpu.borrow('pinned', TILE_BYTES) : gpu.own(TILE_BYTES);
    const { pointer, bytes } = memory;
    const region = bytes ? device.register(bytes, access) : this.registerOnGpu(reach, pointer, access);
    this.regions.add(region);
    const giveBack = () => {
      this.regions.delete(region);
      region.close();
      memory.giveBack();
    };
    return { ...memory, region, giveBack };
  }

  /** A kernel that is launched after this settles sees what it wrote. */
  async fetch(peer: number, from: Place, to: Slot, bytes: number): Promise<Fault | undefined> {
    return bytes > 0 ? this.gateway.request('read', peer, (to.region as Region).local, from, bytes) : undefined;
  }

  /** It must come before the slots are freed. */
  close(): void {
    this.gateway.close();
    for (const region of this.regions) region.close();
    this.device.close();
  }

  /** Whether a kernel interface is there depends on the GPU, both drivers and the kernel, so it is found by trying. */
  private works(reach: Reach, pointer: bigint): boolean {
    try {
      this.registerOnGpu(reach, pointer, 'none').close();
      return true;
    } catch {
      return false;
    }
  }

  private registerOnGpu(reach: Reach, pointer: bigint, access: 'none' | 'read'): Region {
    const span = { address: Number(pointer), bytes: TILE_BYTES };
    if (reach !== 'dmabuf') return this.device.register(span, access);
    const dmabuf = this.gpu.driver.exportDmabuf(this.gpu.index, pointer, TILE_BYTES);
    try {
      return this.device.register({ ...span, dmabuf }, access);
    } finally {
      closeSync(dmabuf);
    }
  }
}
