import type { DirectWindow, Fault, Route } from '@ccl/core/backend';
import { DETACHED } from '@ccl/core/internal';
import type { RdmaDevice } from './device.js';
import { Gateway } from './gateway.js';
import { type Place, past, type Region } from './native.js';

const SLOTS = 4;
const SLOT_BYTES = 256 * 1024;

type Outcome = Promise<Fault | undefined>;

/**
 * A window whose buffer is registered, with connections of its own, so that taking it away after a failure breaks no
 * link. An origin's data passes through slots, since registering it would take longer than copying it.
 */
export class RdmaWindow implements DirectWindow {
  readonly card: readonly number[];
  private readonly gateway: Gateway;
  private readonly slots = new Uint8Array(SLOTS * SLOT_BYTES);
  private readonly regions: Region[] = [];
  private targets: Place[] = [];
  /** The end of each slot's last request, and the moment when every earlier access has made all of its own. */
  private readonly ends: Outcome[] = [];
  private turn: Promise<unknown> = Promise.resolve();
  private requests = 0;
  private isClosed = false;

  constructor(
    device: RdmaDevice,
    private readonly route: Route,
    buffer: Uint8Array,
    private readonly onClose: (window: RdmaWindow) => void,
  ) {
    this.gateway = new Gateway(device, route.members, route.members.toSpliced(route.rank, 1));
    try {
      this.regions.push(device.register(this.slots, 'none'));
      if (buffer.length > 0) this.regions.push(device.register(buffer, 'all'));
    } catch (error) {
      this.close();
      throw error;
    }
    const { address = 0, key = 0 } = this.regions.at(1)?.remote ?? {};
    this.card = [address, key, ...this.gateway.card];
  }

  connect(cards: readonly (readonly number[])[]): void {
    this.targets = cards.map(([address, key]) => ({ address, key }));
    this.gateway.connect(
      this.route.rank,
      cards.map((card) => card.slice(2)),
    );
  }

  write(rank: number, byteOffset: number, data: Uint8Array): Outcome {
    const peer = this.route.members[rank];
    return this.inPieces(data, async (at, piece, slot, local) => {
      const remote = past(this.targets[rank], byteOffset + at);
      slot.set(piece);
      const written = this.gateway.request('write', peer, local, remote, piece.length);
      if (at + piece.length < data.length) return written;
      // An adapter confirms a write that it has yet to pass to memory, but answers a read only after that.
      return this.gateway.request('read', peer, local, remote, 1);
    });
  }

  read(rank: number, byteOffset: number, data: Uint8Array): Outcome {
    return this.inPieces(data, async (at, piece, slot, local) => {
      const remote = past(this.targets[rank], byteOffset + at);
      const fault = await this.gateway.request('read', this.route.members[rank], local, remote, piece.length);
      if (!fault && !this.isClosed) piece.set(slot);
      return fault;
    });
  }

  close(): void {
    this.isClosed = true;
    this.gateway.close();
    for (const region of this.regions) region.close();
    this.onClose(this);
  }

  private async inPieces(
    data: Uint8Array,
    move: (at: number, piece: Uint8Array, slot: Uint8Array, local: Place) => Outcome,
  ): Outcome {
    const { length } = data;
    const started = this.turn.then(async () => {
      const ends: Outcome[] = [];
      for (let at = 0; at < length; at += SLOT_BYTES) {
        const index = this.requests++ % SLOTS;
        await this.ends[index];
        if (this.isClosed) return new Promise<never>(() => {});
        const start = index * SLOT_BYTES;
        const movePiece = async () => {
          const piece = data.subarray(at, at + SLOT_BYTES);
          return move(at, piece, this.slots.subarray(start, start + piece.length), past(this.regions[0].local, start));
        };
        this.ends[index] = movePiece().catch(() => DETACHED);
        ends.push(this.ends[index]);
      }
      return ends;
    });
    this.turn = started;
    return (await Promise.all(await started)).find((fault) => fault);
  }
}
