// Queues between processes. The writer's kernel fills one of its two slots, and a note on the host link then says so.
// With IPC the slots are device memory, which the reader's kernel reads in place. With RDMA the reader's adapter fetches
// the slot. Otherwise they are pinned memory, and the host link carries their contents.

import { CclError, type Communicator } from '@ccl/core';
import { LEAST_QUEUE_DEPTH } from '@ccl/core/backend';
import type { Gpu } from '../gpu.js';
import type { Fabric, Slot } from './fabric.js';
import { Stopped, TILE_BYTES } from './tiles.js';

/** After its label, a note says where the slot is: by an IPC handle, or by an RDMA address and key. */
const HANDLE_AT = 16;
const NOTE_BYTES = HANDLE_AT + 64;
const NOTHING = new Uint8Array(0);

export interface Label {
  readonly call: number;
  readonly fingerprint: bigint;
  readonly bytes: number;
}

/** What both ends of a queue have. Each queue has a tag for its notes, one for its data and one for its credits. */
export interface Line {
  readonly gpu: Gpu;
  readonly host: Communicator;
  /** Its rank in `host`. */
  readonly peer: number;
  readonly queue: number;
  readonly ipc: boolean;
  /** Set if the peer is reached by RDMA. */
  readonly fabric: Fabric | undefined;
}

const tagsOf = ({ queue }: Line) => ({ note: 3 * queue, data: 3 * queue + 1, credit: 3 * queue + 2 });

export class Outbox {
  private written = 0;
  /** For each slot, when the reader is done with it. */
  private readonly freed: Promise<unknown>[] = [];
  private readonly slots: Slot[];
  private readonly handle: Uint8Array;

  constructor(private readonly line: Line) {
    const { gpu, ipc, fabric } = line;
    const shared = ipc ? gpu.own(LEAST_QUEUE_DEPTH * TILE_BYTES) : undefined;
    this.handle = shared ? gpu.driver.exportMemory(gpu.index, shared.pointer) : NOTHING;
    this.slots = Array.from({ length: LEAST_QUEUE_DEPTH }, (_, slot) =>
      shared
        ? { ...shared, pointer: shared.pointer + BigInt(slot * TILE_BYTES) }
        : (fabric?.newSlot('read') ?? gpu.borrow('pinned', TILE_BYTES)),
    );
  }

  /** Its reader must have let go. */
  free(): void {
    for (const slot of this.slots.splice(0)) slot.giveBack();
  }

  async reserve(): Promise<bigint> {
    const slot = this.written % LEAST_QUEUE_DEPTH;
    await this.freed[slot];
    return this.slots[slot].pointer;
  }

  /** The slot must be filled by now. What this returns resolves once the reader is done with it. */
  commit({ call, fingerprint, bytes }: Label): Promise<unknown> {
    const { host, peer, ipc, fabric } = this.line;
    const [slot, tags, note] = [this.written++ % LEAST_QUEUE_DEPTH, tagsOf(this.line), Buffer.alloc(NOTE_BYTES)];
    note.writeUInt32LE(call, 0);
    note.writeUInt32LE(bytes, 4);
    note.writeBigUInt64LE(fingerprint, 8);
    note.set(this.handle, HANDLE_AT);
    const { region, bytes: staged = NOTHING } = this.slots[slot];
    if (region) note.writeUInt32LE(region.remote.key, note.writeDoubleLE(region.remote.address, HANDLE_AT));
    this.freed[slot] = host.batch([
      { send: note, to: peer, tag: tags.note },
      ipc || fabric
        ? { recv: NOTHING, from: peer, tag: tags.credit }
        : { send: staged.subarray(0, bytes), to: peer, tag: tags.data },
    ]);
    return this.freed[slot];
  }
}

export class Inbox {
  /** The writer's slots, once they are imported. */
  imported: bigint | undefined;
  private read = 0;
  private landing: Slot | undefined;

  constructor(private readonly line: Line) {}

  /** Where the next tile is. `check` throws if its label is not the one that is due. */
  async take(check: (label: Label) => void): Promise<bigint> {
    const { gpu, host, peer, ipc, fabric } = this.line;
    const [tags, note] = [tagsOf(this.line), Buffer.alloc(NOTE_BYTES)];
    await host.recv(note, { from: peer, tag: tags.note });
    const bytes = note.readUInt32LE(4);
    check({ call: note.readUInt32LE(0), bytes, fingerprint: note.readBigUInt64LE(8) });
    if (gpu.closed) throw new CclError('CLOSED', 'the rank has closed');
    if (ipc) {
      this.imported ??= gpu.hold(gpu.driver.importMemory(gpu.index, note.subarray(HANDLE_AT)), 'closeImport');
      return this.imported + BigInt((this.read++ % LEAST_QUEUE_DEPTH) * TILE_BYTES);
    }
    this.landing ??= fabric?.newSlot('none') ?? gpu.borrow('pinned', TILE_BYTES);
    if (fabric) {
      const place = { address: note.readDoubleLE(HANDLE_AT), key: note.readUInt32LE(HANDLE_AT + 8) };
      const fault = await fabric.fetch(host.worldRanks[peer], place, this.landing, bytes);
      if (fault) throw new Stopped(fault);
      await host.send(NOTHING, { to: peer, tag: tags.credit });
    } else await host.recv((this.landing.bytes as Uint8Array).subarray(0, bytes), { from: peer, tag: tags.data });
    return this.landing.pointer;
  }

  free(): void {
    this.landing?.giveBack();
  }

  /** The kernel that read the tile must have finished. */
  async release(): Promise<void> {
    const { host, peer, ipc } = this.line;
    if (ipc) await host.send(NOTHING, { to: peer, tag: tagsOf(this.line).credit });
  }
}
