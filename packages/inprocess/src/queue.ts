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
    if (!(this.slots[index]?.length >= bytes)) this.slots[index] = new Uint8Array(bytes);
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
