import type { Fault } from '../plan/work.js';

/** One rank's buffer in a window, on a backend that can reach the other members' buffers without their help. */
export interface DirectWindow {
  /** What the other members need to reach this one. It has the same length on each. */
  readonly card: readonly number[];
  /** Takes every member's card. No member makes an access until all have. */
  connect(cards: readonly (readonly number[])[]): void;
  /** Accesses to one member take effect in order. Each settles once it has. */
  write(rank: number, byteOffset: number, data: Uint8Array): Promise<Fault | undefined>;
  /** Like `write`, the other way. */
  read(rank: number, byteOffset: number, data: Uint8Array): Promise<Fault | undefined>;
  /** Nothing reaches the buffer after this. It may be called twice, and `Endpoint.cancel` does the same. */
  close(): void;
}
