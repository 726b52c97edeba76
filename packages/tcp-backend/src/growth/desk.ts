import type { Channel, Note } from '../bootstrap/channel.js';

/**
 * A launcher's part in growing. It gives each newcomer its world rank, and points it to the lobby of whichever member leads
 * the job now. A newcomer stays connected until it has been admitted.
 */
export class Desk {
  hasEnded = false;
  private lobby: { readonly channel: Channel; readonly port: unknown } | undefined;
  private readonly waiting = new Map<Channel, number>();
  /** The world ranks of the launcher's processes that have not ended, and those of them that have yet to call. */
  private readonly running: Set<number>;
  private readonly promised = new Set<number>();

  /** `next` is the number of ranks that the job starts with. */
  constructor(private next: number) {
    this.running = new Set(Array.from({ length: next }, (_, rank) => rank));
  }

  /** Gives the world rank of a newcomer that the launcher is about to start. */
  promise(): number {
    this.running.add(this.next);
    this.promised.add(this.next);
    return this.next++;
  }

  exited(worldRank: number): void {
    this.running.delete(worldRank);
    this.review();
  }

  visit(channel: Channel, { lobby: port, worldRank }: Note): void {
    channel.ended.catch(() => {
      this.waiting.delete(channel);
      if (this.lobby?.channel === channel) this.lobby = undefined;
    });
    if (port === undefined)
      this.waiting.set(channel, this.promised.delete(worldRank as number) ? (worldRank as number) : this.next++);
    else {
      this.lobby?.channel.finish();
      this.lobby = { channel, port };
    }
    for (const [each, own] of this.waiting)
      if (this.lobby && (each === channel || port !== undefined)) each.send({ worldRank: own, port: this.lobby.port });
    this.review();
  }

  close(): void {
    this.hasEnded = true;
    this.lobby?.channel.finish();
    for (const channel of this.waiting.keys()) channel.finish({ failed: JOB_ENDED });
    this.waiting.clear();
  }

  private review(): void {
    const outside = new Set(this.waiting.values());
    if (this.hasEnded || [...this.running].every((worldRank) => outside.has(worldRank) || this.promised.has(worldRank)))
      this.close();
  }
}

export const JOB_ENDED = 'the job ended before it admitted this newcomer';
