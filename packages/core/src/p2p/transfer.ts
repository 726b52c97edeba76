import type { Probed } from '../call/transfer.js';
import { addressText, callText, type Kind, tagText } from '../call/transfer-text.js';
import type { View } from '../call/view.js';
import type { DType } from '../data/dtype.js';
import type { Orderings } from '../plan/work.js';
import type { Sketch, Worded } from '../record/sketch.js';
import type { Queued } from './match-queues.js';
import type { Offer } from './mover.js';

const TRANSFERS_SHOWN = 4;

type Heard = Pick<Probed, 'tag' | 'dtype' | 'count'>;

/** What a receive from `null` reports. */
const NOTHING_HEARD: Heard = { tag: 0, dtype: 'u8', count: 0 };

/** The call that a transfer is part of. */
export interface TransferCall {
  readonly orderings: Orderings | undefined;
  /** A receive from any rank, or of any tag, has been matched. */
  onChosen(receive: Transfer): void;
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
  /** Its place among the transfers of that call. */
  index = 0;
  /** The rank that a receive has heard from, and what that has sent. */
  from: number | null = null;
  heard: Heard = NOTHING_HEARD;
  private readonly dtype: DType | undefined;
  private readonly count: number;

  /** A receive of an array or an object is given its view, and any shape, at its match. */
  constructor(
    readonly isSend: boolean,
    readonly kind: Kind,
    public peer: number | null,
    public tag: number,
    public view: View | undefined,
    public shape?: readonly number[] | undefined,
  ) {
    this.dtype = view?.dtype;
    this.count = view?.length ?? 0;
  }

  /** Another that is yet to be posted. */
  repeated(): Transfer {
    return new Transfer(this.isSend, this.kind, this.peer, this.tag, this.view, this.shape);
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
    this.heard = NOTHING_HEARD;
  }

  toString(): string {
    return this.words(addressText(this.isSend, this.peer, this.tag));
  }

  /** It as a call, which ends with `rest`. */
  words(rest = tagText(this.tag)): string {
    return callText(this.isSend, this.kind, this.dtype, this.count, rest);
  }

  draw(sketch: Sketch): void {
    sketch.drawTransfer(this.isSend, this.kind, this.dtype, this.count, this.peer, this.tag);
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

  draw(sketch: Sketch): void {
    this.shown[0]?.draw(sketch);
    sketch.drawBatch(this.total);
  }
}
