import type { Listener } from '@ccl/core/backend';
import type { Board } from './memory/board.js';

/** Tells core of the ranks that have closed or been lost. */
export class Roll {
  core: Pick<Listener, 'lost' | 'crash'> | undefined = undefined;
  /** The board's changes when all had been told. */
  private seen = 0;
  private readonly told = new Set<number>();

  constructor(
    private readonly board: Board,
    private readonly rank: number,
    private readonly round: number,
    private readonly onChange: () => void,
  ) {}

  get hasChanged(): boolean {
    return this.board.changes !== this.seen;
  }

  /** A rank's last messages must be delivered first, so this stops while `hasMail`. Core may call it again meanwhile. */
  call(hasMail: () => boolean): void {
    const { board, rank, told } = this;
    const { changes } = board;
    for (let peer = 0; peer < board.layout.size; peer++) {
      const cause = told.has(peer)
        ? undefined
        : board.hasLeft(peer, this.round)
          ? 'it has closed'
          : board.causeOfLoss(peer);
      if (cause === undefined) continue;
      if (hasMail()) return;
      told.add(peer);
      if (peer !== rank) this.core?.lost(peer, { code: 'PEER_LOST', message: cause, exited: true });
      // The others may go on without this rank, so it must not go on as if it were still with them.
      else
        this.core?.crash({
          code: 'PEER_LOST',
          message: `rank ${rank} was reported lost: ${cause}`,
          worldRanks: [rank],
        });
    }
    this.seen = changes;
    this.onChange();
  }
}
