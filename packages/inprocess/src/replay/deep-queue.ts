import { type Inbox, LEAST_QUEUE_DEPTH, type Outbox, type Tile, type TileLabel } from '@ccl/core/backend';
import { Fifo } from '@ccl/core/internal';

/** More than a real link and its sockets hold. An empty tile counts for its head. */
const [ROOM_BYTES, HEAD_BYTES] = [32 * 2 ** 20, 64];

/** A queue in which a rank that only sends can get at least as far ahead as it did in the record. */
export class DeepQueue implements Inbox, Outbox {
  private readonly tiles = new Fifo<Tile>();
  private bytes = 0;
  private reserved = new Uint8Array();

  constructor(
    private readonly wakeReader: () => void,
    private readonly wakeWriter: () => void,
  ) {}

  peek(): Tile | undefined {
    return this.tiles.first;
  }

  release(): void {
    if (!this.ready()) this.wakeWriter();
    this.bytes -= HEAD_BYTES + (this.tiles.shift() as Tile).data.length;
  }

  ready(): boolean {
    return this.bytes < ROOM_BYTES || this.tiles.length < LEAST_QUEUE_DEPTH;
  }

  reserve(bytes: number): Uint8Array {
    this.reserved = new Uint8Array(bytes);
    return this.reserved;
  }

  commit({ call, fingerprint, dtype }: TileLabel): void {
    this.bytes += HEAD_BYTES + this.reserved.length;
    this.tiles.push({ call, fingerprint, dtype, data: this.reserved });
    this.wakeReader();
  }
}
