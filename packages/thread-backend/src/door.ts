import type { Door, Invitation } from '@ccl/core/internal';
import type { Board } from './memory/board.js';

interface Invited extends Invitation {
  readonly newcomers: readonly number[];
}

/** A newcomer opens a spare rank of the job's memory, and waits there. So all that the members need is on the board. */
export class BoardDoor implements Door {
  /** It is to be called when the board has changed. */
  onChange = (): void => {};

  constructor(
    private readonly board: Board,
    private readonly round: number,
  ) {}

  open(onArrival: () => void): void {
    this.onChange = onArrival;
  }

  waiting(): number {
    return this.outside().length;
  }

  async invite(most: number): Promise<Invited | undefined> {
    const newcomers = this.outside().slice(0, most);
    return newcomers.length > 0 ? { count: newcomers.length, newcomers } : undefined;
  }

  async meet({ newcomers }: Invited): Promise<Invited> {
    if (!newcomers.every((rank) => this.board.isOpen(rank, this.round))) throw new Error('a newcomer has ended');
    return { count: newcomers.length, newcomers };
  }

  conclude({ newcomers }: Invited, isAdmitted: boolean): void {
    if (isAdmitted) for (const rank of newcomers) this.board.admit(rank);
  }

  /** Whether no member is left, and none has yet to open. */
  get isDeserted(): boolean {
    const { board, round } = this;
    const isPresent = (rank: number) =>
      board.belongs(rank) && !board.hasLeft(rank, round) && board.causeOfLoss(rank) === undefined;
    return !Array.from({ length: board.layout.size }, (_, rank) => rank).some(isPresent);
  }

  private outside(): number[] {
    const { board, round } = this;
    const ranks: number[] = [];
    for (let rank = board.founders; rank < board.layout.size; rank++)
      if (board.isOpen(rank, round) && !board.belongs(rank)) ranks.push(rank);
    return ranks;
  }
}
