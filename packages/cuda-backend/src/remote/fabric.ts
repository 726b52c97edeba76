import { closeSync } from 'node:fs';
import type { Fault } from '@ccl/core/backend';
import { Gateway, type Place, past, type RdmaDevice, type Region } from '@ccl/tcp-backend/internal';
import { copyOf } from '../driver.js';
import { type Gpu, PAGE_BYTES } from '../gpu/gpu.js';
import { type Slab, Slabs, type Slot } from './stock.js';

/** How the adapter reaches tiles: in the GPU's memory, by one of two kernel interfaces, or in pinned memory. */
export type Reach = 'dmabuf' | 'peermem' | 'staged';

const TRIAL = { byte: 0xa5, bytes: 4096 };

interface Registered extends Slab {
  readonly region: Region;
}

/** A rank's RDMA to the GPUs of other hosts. Ranks need not have the same reach. */
export class Fabric {
  readonly gateway: Gateway;
  readonly slots = new Slabs((bytes) => this.newSlab(bytes));
  reach: Reach = 'staged';
  private readonly regions = new Set<Region>();

  constructor(
    private readonly gpu: Gpu,
    private readonly device: RdmaDevice,
    size: number,
    readonly peers: readonly number[],
  ) {
    this.gateway = new Gateway(device, [...new Array(size).keys()], peers);
  }

  /**
   * Whether the adapter can reach the GPU depends on both, on their drivers, the kernel and the IOMMU. So it is asked to
   * copy within the GPU's memory, and keeps to that memory only if the bytes arrive. This comes before any slot is used.
   */
  async tryGpuDirect(): Promise<void> {
    const pointer = this.gpu.malloc(PAGE_BYTES);
    for (const reach of ['dmabuf', 'peermem'] as const) {
      if (this.reach === 'staged' && (await this.copiesBy(reach, pointer))) this.reach = reach;
    }
    this.gpu.holdings.release(pointer);
  }

  /** Where another rank's adapter finds a slot. */
  placeOf({ slab, offset }: Slot<Registered>): Place {
    return past(slab.region.remote, offset);
  }

  /** A kernel that is launched after this settles sees what it wrote. */
  fetch(peer: number, from: Place, { slab, offset }: Slot<Registered>, bytes: number): Promise<Fault | undefined> {
    return this.gateway.request('read', peer, past(slab.region.local, offset), from, bytes);
  }

  /** It must come before the slots are freed. */
  close(): void {
    this.gateway.close();
    for (const region of this.regions) region.close();
    this.device.close();
  }

  private newSlab(size: number): Registered {
    const { gpu, device, reach } = this;
    const { pointer, bytes } =
      reach === 'staged' ? gpu.borrow('pinned', size) : { pointer: gpu.malloc(size), bytes: undefined };
    const region = bytes ? device.register(bytes, 'read') : this.registerOnGpu(reach, pointer, size);
    this.regions.add(region);
    return { pointer, bytes, region };
  }

  private async copiesBy(reach: Reach, pointer: bigint): Promise<boolean> {
    const { gpu } = this;
    const { byte, bytes } = TRIAL;
    gpu.fill(pointer, byte, bytes);
    gpu.fill(pointer + BigInt(bytes), 0, bytes);
    let region: Region | undefined;
    let loop: Gateway | undefined;
    try {
      region = this.registerOnGpu(reach, pointer, PAGE_BYTES);
      loop = new Gateway(this.device, [0], [0]);
      loop.connect(0, [loop.card]);
      if (await loop.request('read', 0, past(region.local, bytes), region.remote, bytes)) return false;
    } catch {
      return false;
    } finally {
      loop?.close();
      region?.close();
    }
    const seen = gpu.borrow('pinned', bytes);
    gpu.driver.launch(gpu.index, gpu.sideStream, copyOf(seen.pointer, pointer + BigInt(bytes), bytes), 0n);
    await gpu.finished(gpu.sideStream);
    const hasArrived = (seen.bytes as Uint8Array).subarray(0, bytes).every((each) => each === byte);
    seen.giveBack();
    return hasArrived;
  }

  private registerOnGpu(reach: Reach, pointer: bigint, bytes: number): Region {
    const span = { address: Number(pointer), bytes };
    if (reach !== 'dmabuf') return this.device.register(span, 'read');
    const dmabuf = this.gpu.driver.exportDmabuf(this.gpu.index, pointer, bytes);
    try {
      return this.device.register({ ...span, dmabuf }, 'read');
    } finally {
      closeSync(dmabuf);
    }
  }
}
