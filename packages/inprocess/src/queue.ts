import { type Inbox, LEAST_QUEUE_DEPTH, type Outbox, type Tile, type TileLabel } from '@ccl/core/backend';

/** A link's queue between two simulated ranks. It is as shallow as a plan may assume, so that no plan assumes more. */
export class Queue implements Inbox, Outbox {
  private readonly slots: Uint8Array[] = [];
  private readonly tiles: Tile[] = [];
  private written = 0;
  private reserved: Uint8Array | undefined;

  constructor(
    private readonly wakeReader: () => void,
    private readonly wakeWriter: () => void,
    private readonly allocate: (bytes: number) => Uint8Array,
  ) {}

  peek(): Tile | undefined {
    return this.tiles[0];
  }

  release(): void {
    if (!this.ready()) this.wakeWriter();
    this.tiles.shift();
  }

  ready(): boolean {
    return this.tiles.length < LEAST_QUEUE_DEPTH;
  }

  reserve(bytes: number): Uint8Array {
    const index = this.written % LEAST_QUEUE_DEPTH;
    if (!(this.slots[index]?.length >= bytes)) this.slots[index] = this.allocate(bytes);
    const slot = this.slots[index];
    this.reserved = slot.length === bytes ? slot : slot.subarray(0, bytes);
    return this.reserved;
  }

  commit({ call, fingerprint, dtype }: TileLabel): void {
    this.written++;
    this.tiles.push({ call, fingerprint, dtype, data: this.reserved as Uint8Array });
    this.wakeReader();
  }
}

const SLAB_BYTES = 8192;

/** Small slots share an `ArrayBuffer`, since making one takes longer than all else that is done with a small tile. */
export function slotAllocator(): (bytes: number) => Uint8Array {
  let slab = new ArrayBuffer(0);
  let used = 0;
  return (bytes) => {
    const room = 16 * Math.ceil(bytes / 16);
    if (room > SLAB_BYTES / 8) return new Uint8Array(bytes);
    if (used + room > slab.byteLength) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
    used += room;
    return new Uint8Array(slab, used - room, bytes);
  };
}
