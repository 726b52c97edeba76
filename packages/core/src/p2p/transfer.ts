import { ANY } from '../call/transfer.js';
import type { View } from '../call/view.js';
import type { DType } from '../data/dtype.js';
import type { Orderings } from '../plan/work.js';
import type { Worded } from '../record/recorder.js';
import type { Queued } from './match-queues.js';
import type { Offer } from './mover.js';

const TRANSFERS_SHOWN = 4;

/** The call that a transfer is part of. */
export interface TransferCall {
  readonly orderings: Orderings | undefined;
  onFinished(): void;
  fail(error: unknown): void;
}

/** One send or receive. It outlives its call in the history, and by then has let go of its buffer. */
export class Transfer implements Queued<Transfer>, Offer {
  order = 0;
  previous: Transfer | undefined = undefined;
  next: Transfer | undefined = undefined;
  /** A receive is `unmatched` while it is in the matcher's queues. */
  state: 'unposted' | 'unmatched' | 'moving' | 'done' = 'unposted';
  call: TransferCall | undefined = undefined;
  /** The rank that a receive has heard from. */
  from: number | null = null;
  private readonly dtype: DType | undefined;
  private readonly count: number;

  /** A receive with no view is for an array, and is given a view and a shape at its match. */
  constructor(
    readonly isSend: boolean,
    readonly peer: number | null,
    readonly tag: number,
    public view: View | undefined,
    public shape?: readonly number[] | undefined,
  ) {
    this.dtype = view?.dtype;
    this.count = view?.length ?? 0;
  }

  get orderings(): Orderings | undefined {
    return this.call?.orderings;
  }

  finish(): void {
    this.state = 'done';
    this.call?.onFinished();
  }

  forget(): void {
    this.view = this.call = undefined;
  }

  toString(): string {
    const { dtype, count, peer, tag } = this;
    if (this.isSend) return `${this.shape ? 'sendArray' : 'send'}(${dtype} × ${count}, to ${peer}, tag ${tag})`;
    const source = `from ${peer === ANY ? 'any' : peer}, tag ${tag}`;
    return dtype ? `recv(${dtype} × ${count}, ${source})` : `recvArray(${source})`;
  }
}

/** The first few of `total` transfers, in words. */
export function describeTransfers(transfers: readonly Transfer[], total = transfers.length): string {
  const more = total > TRANSFERS_SHOWN ? [`${total - TRANSFERS_SHOWN} more`] : [];
  return [...transfers.slice(0, TRANSFERS_SHOWN), ...more].join(' and ');
}

/** What the history keeps of a call. */
export function subjectOf(transfers: readonly Transfer[]): Worded {
  return transfers.length === 1 ? transfers[0] : new BatchWords(transfers.slice(0, TRANSFERS_SHOWN), transfers.length);
}

class BatchWords {
  constructor(
    private readonly shown: readonly Transfer[],
    private readonly total: number,
  ) {}

  toString(): string {
    return `batch(${describeTransfers(this.shown, this.total)})`;
  }
}
