import type { Message } from '@ccl/core/backend';
import { type Messages, reasonText } from '@ccl/core/internal';
import type { Flight } from '../gpu/flight.js';
import type { Gpu } from '../gpu/gpu.js';
import { Cancelled } from '../gpu/track.js';
import type { Ref } from './notes.js';
import { Stopped } from './stopped.js';

const CALLS = {
  memory: { open: 'importMemory', close: 'closeImport' },
  event: { open: 'importEvent', close: 'destroyEvent' },
} as const;

interface Import {
  readonly peer: number;
  /** The pointer or the event. */
  readonly handle: bigint;
  /** Whether its owner has asked for it back. */
  isWanted: boolean;
  /** The latest flight to keep it. */
  flight: Flight | undefined;
}

/** What one rank has opened of other processes' memory and events. Each stays open until its owner asks for it back. */
export class Imports {
  private readonly opened = new Map<string, Import>();
  /** What was asked for back while a note of it may have been on its way. */
  private readonly revoked = new Set<string>();

  constructor(
    private readonly gpu: Gpu,
    private readonly post: (to: number, message: Message) => void,
  ) {}

  /** It is not closed before `flight` has drained. */
  open(peer: number, kind: keyof typeof CALLS, ref: Ref, flight?: Flight): bigint {
    const key = `${peer} ${ref.id}`;
    if (this.revoked.has(key)) throw new Cancelled();
    const entry = this.opened.get(key) ?? this.import(peer, kind, ref, key);
    if (flight && entry.flight !== flight) {
      const letGo = this.gpu.holdings.retain(entry);
      entry.flight = flight;
      flight.onDrained(() => {
        if (entry.flight === flight) entry.flight = undefined;
        letGo();
      });
    }
    return entry.handle;
  }

  onUnmap(from: number, { id, isUnread }: Messages['unmap']): void {
    const key = `${from} ${id}`;
    const entry = this.opened.get(key);
    if (isUnread) this.revoked.add(key);
    if (entry) {
      entry.isWanted = true;
      this.gpu.holdings.release(entry);
    } else this.post(from, { type: 'unmapped', context: 0, id });
  }

  /** Closes what a rank that has exited had exported, which keeps its memory in use meanwhile. */
  onExit(peer: number): void {
    for (const [key, entry] of this.opened) {
      if (entry.peer !== peer) continue;
      this.revoked.add(key);
      this.gpu.holdings.release(entry);
    }
  }

  close(): void {
    for (const entry of this.opened.values()) this.gpu.holdings.release(entry);
  }

  private import(peer: number, kind: keyof typeof CALLS, { id, handle }: Ref, key: string): Import {
    const { driver, index, holdings } = this.gpu;
    let entry: Import;
    try {
      entry = { peer, handle: driver[CALLS[kind].open](index, handle), isWanted: false, flight: undefined };
    } catch (error) {
      // Most likely its owner has just died.
      throw new Stopped({ code: 'DEVICE', message: `its ${kind} cannot be opened: ${reasonText(error)}`, peer });
    }
    this.opened.set(key, entry);
    return holdings.add(entry, () => {
      this.opened.delete(key);
      driver[CALLS[kind].close](index, entry.handle);
      if (entry.isWanted) this.post(peer, { type: 'unmapped', context: 0, id });
    });
  }
}
