import type { Replay } from '../backend/journal.js';
import type { Limits } from '../call/options.js';
import { ANY, ANY_TAG } from '../call/transfer.js';
import { liesIn } from '../call/view.js';
import type { Memory } from '../data/memory.js';
import type { ErrorCode } from '../errors.js';
import type { Orderings } from '../plan/work.js';
import type { Basics } from '../progress/context.js';
import type { Pending, Wait } from '../progress/pending.js';
import type { Matcher } from './matcher.js';
import { describeTransfers, subjectOf, type Transfer, type TransferCall } from './transfer.js';

/** What a posting needs of its communicator. */
export interface PostingParts extends Omit<Basics, 'messenger'> {
  readonly matcher: Matcher;
}

/** Makes a call's result from its finished transfers. It may first have more to do. */
export type Present<T> = (transfers: readonly Transfer[], orderings: Orderings | undefined) => T | Promise<T>;

/** The transfers of one call, from when they are posted until the last has finished. */
export class Posting<T> implements Wait, TransferCall {
  orderings: Orderings | undefined = undefined;
  private unfinished: number;
  private pending: Pending<T> | undefined = undefined;
  /** The call's number in its rank's journal. */
  private serial = 0;
  /** Under a replay, what gives the receives back the peers and tags that they asked for. */
  private restorers: (() => void)[] | undefined = undefined;
  /** Under a replay, how many of its receives the record has taken back. */
  private withdrawn = 0;

  constructor(
    private readonly parts: PostingParts,
    private readonly transfers: readonly Transfer[],
    private readonly present: Present<T>,
  ) {
    this.unfinished = transfers.length;
  }

  get passive(): boolean {
    return true;
  }

  post(given: Limits): Promise<T> {
    const { transfers } = this;
    const { calls, group } = this.parts;
    const ticket = calls.recorder.begin(subjectOf(transfers));
    if (group.journal) this.serial = group.journal.latest;
    const limits = calls.order(given, this);
    this.orderings = limits.orderings;
    // A call whose signal has already fired must not touch its buffers.
    if (group.isAborted(limits)) for (const [index, transfer] of transfers.entries()) transfer.index = index;
    else this.postAll();
    const outcome = this.unfinished === 0 ? this.present(transfers, this.orderings) : undefined;
    if (this.unfinished > 0 || outcome instanceof Promise) {
      this.pending = calls.open(this, limits, ticket);
      if (outcome) this.resolve(outcome);
      else if (this.unfinished === this.withdrawn) this.pending.concede();
      return this.pending.promise;
    }
    const bytes = this.bytes();
    this.onEnd();
    this.orderings?.[0]?.release();
    calls.onProgress();
    return calls.finish(ticket, outcome as T, bytes);
  }

  onChosen({ index, from, heard }: Transfer): void {
    this.parts.group.recording?.choose(this.serial, index, { from: from as number, tag: heard.tag });
  }

  onFinished(): void {
    const { pending } = this;
    if (--this.unfinished === 0 && pending) this.resolve(this.present(this.transfers, this.orderings));
    else if (this.unfinished === this.withdrawn) pending?.concede();
    // Closing cancels a batch's unmatched receives as soon as they are all that is left of it.
    else if (pending && this.parts.group.closed) this.parts.calls.cancel(pending);
  }

  fail(error: unknown): void {
    this.parts.group.failForError(this.text(), error);
  }

  holds(memory: Memory): boolean {
    return this.transfers.some(({ view }) => view && liesIn(view, memory));
  }

  text(): string {
    return describeTransfers(this.unfinished > 0 ? this.open() : this.transfers);
  }

  peers(): number[] {
    const { group } = this.parts;
    return this.peersWith(group.others().filter((rank) => !group.goodbyes.has(rank)));
  }

  needs(): number[] {
    return this.peersWith([]);
  }

  /** A batch that has taken a message cannot end alone, since that message would be lost without anyone's knowing. */
  withdraw(code: ErrorCode): boolean {
    const open = this.open();
    if (open.length === 0 || open.some(({ isSend, state }) => isSend || state === 'moving')) return false;
    if (code !== 'CLOSED' && this.transfers.some(({ from }) => from !== null)) return false;
    const { matcher, group } = this.parts;
    for (const receive of open) {
      if (receive.state === 'unmatched') matcher.withdraw(receive);
      group.recording?.choose(this.serial, receive.index, 'none');
    }
    return true;
  }

  onEnd(): void {
    const { transfers } = this;
    for (let index = 0; index < transfers.length; index++) transfers[index].forget();
    if (this.restorers) for (const restore of this.restorers) restore();
  }

  /** `anyone` stands for the peer of a receive from any rank. */
  private peersWith(anyone: readonly number[]): number[] {
    const ranksOf = (peer: number | null) => (peer === ANY ? anyone : peer === null ? [] : [peer]);
    return [...new Set(this.open().flatMap(({ from, peer }) => ranksOf(from ?? peer)))];
  }

  private postAll(): void {
    const { transfers } = this;
    const { group, matcher } = this.parts;
    const link = transfers.length > 1 ? group.adapted.envelopes : undefined;
    link?.cork?.(true);
    try {
      for (let index = 0; index < transfers.length; index++) {
        const transfer = transfers[index];
        transfer.call = this;
        transfer.index = index;
        if (!group.replay || this.pin(transfer, group.replay)) matcher.post(transfer);
      }
    } finally {
      link?.cork?.(false);
    }
  }

  /** Makes a receive ask for the send that it took in the record, and says whether it is to be posted. */
  private pin(transfer: Transfer, replay: Replay): boolean {
    const { peer, tag, index } = transfer;
    const choice = replay.choiceOf(index);
    if (choice === undefined) return peer === null || (peer !== ANY && tag !== ANY_TAG);
    if (choice === 'none') {
      this.withdrawn++;
      return false;
    }
    this.restorers ??= [];
    this.restorers.push(() => Object.assign(transfer, { peer, tag }));
    Object.assign(transfer, { peer: choice.from, tag: choice.tag });
    return true;
  }

  private resolve(outcome: T | Promise<T>): void {
    if (outcome instanceof Promise) this.resolveLater(outcome);
    else this.pending?.resolve(outcome, this.bytes());
  }

  private resolveLater(outcome: Promise<T>): void {
    outcome.then(
      (value) => this.pending?.resolve(value),
      (error) => this.fail(error),
    );
  }

  private bytes(): number {
    let bytes = 0;
    const { transfers } = this;
    for (let index = 0; index < transfers.length; index++) bytes += transfers[index].view?.byteLength ?? 0;
    return bytes;
  }

  private open(): Transfer[] {
    return this.transfers.filter(({ state }) => state !== 'done');
  }
}
