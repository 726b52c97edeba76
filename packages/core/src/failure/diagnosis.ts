import { type Descriptor, describe } from '../backend/descriptor.js';
import type { Messages } from '../backend/message.js';
import { disagreementIn } from '../call/disagreement.js';
import type { Inquirer } from '../collectives/sequence.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import type { Pending } from '../progress/pending.js';
import { type Blame, blameOn, type Whereabouts } from '../progress/roll-call.js';
import type { Recorder } from '../record/recorder.js';

/** Once ranks are known to disagree, those that have yet to arrive get this long to be counted. */
const VERDICT_MS = 500;

/** A rank's own record of its collectives. */
export interface Ledger {
  readonly issued: number;
  readonly pending: number;
  /** Undefined for a call that is yet to come or long past. */
  descriptorOf(call: number): Descriptor | undefined;
  pendingOf(call: number): Pick<Pending, 'locate' | 'knownSite'> | undefined;
}

type Answers = Map<number, Messages['answer']>;

/** Finds out, by asking the other ranks, why a collective is not finishing: who disagrees, or who is not there. */
export class Diagnosis implements Inquirer {
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly recorder: Recorder;
  private readonly inquiries = new Map<number, Answers>();
  /** For calls whose deadline is near, the ranks that had not answered by then. */
  private readonly unheard = new Map<number, number[]>();
  /** The calls for which some rank has another description than this one. */
  private readonly disputed = new Set<number>();
  /** For calls that this rank has yet to issue, who is waiting to hear of them. */
  private readonly owed = new Map<number, number[]>();

  constructor(
    { group, messenger, calls }: Basics,
    private readonly ledger: Ledger,
  ) {
    [this.group, this.messenger, this.recorder] = [group, messenger, calls.recorder];
    calls.hook({ onStrayData: (call, peer) => this.suspect(call, peer) });
    messenger.on('ask', (from, { call }) => {
      const pending = group.witness && ledger.pendingOf(call);
      if (pending) pending.locate().then((site) => this.answer(from, call, site));
      else this.answer(from, call, this.recorder.siteOf(call));
      if (call >= ledger.issued) this.owed.set(call, [...(this.owed.get(call) ?? []), from]);
    });
    messenger.on('answer', (from, answer) => {
      if (this.inquiries.get(answer.call)?.set(from, answer)) this.review(answer);
    });
  }

  issued(call: number): void {
    if (this.owed.size === 0) return;
    for (const asker of this.owed.get(call) ?? [])
      this.answer(asker, call, this.group.witness?.notesSites ? this.group.witness.site?.place : undefined);
    this.owed.delete(call);
  }

  settled(call: number): void {
    if (this.inquiries.size > 0 && this.inquiries.delete(call)) this.unheard.delete(call);
  }

  inquire(call: number): void {
    if (this.inquiries.has(call)) return;
    this.inquiries.set(call, new Map([[this.group.rank, this.answerAbout(call)]]));
    this.messenger.postAll(this.group.others(), { type: 'ask', call });
    if (this.group.witness) this.ledger.pendingOf(call)?.locate();
  }

  muster(call: number): void {
    const answers = this.inquiries.get(call);
    if (answers)
      this.unheard.set(
        call,
        this.group.others().filter((rank) => !answers.has(rank)),
      );
  }

  /** The world will fail, with as much detail as can be had. */
  suspect(call: number, peer: number): void {
    this.inquire(call);
    this.group.conclude(VERDICT_MS, () => this.convict(call, peer));
  }

  absent(call: number): number[] {
    return this.group.others().filter((rank) => !this.hasIssued(rank, call));
  }

  /**
   * A rank that is still waiting in an earlier collective is a victim too, unless no other is to be found. So is one
   * that waits in any call while another is silent. If all arrived, some may have stopped since. One that was silent
   * until just before the deadline is the cause, though the others that are late may be under way again by then.
   */
  blame(call: number, answers: Whereabouts): Blame {
    const absent = this.absent(call);
    const silent = this.group.others().filter((rank) => !answers.has(rank));
    const woken = this.unheard.get(call)?.filter((rank) => answers.has(rank)) ?? [];
    const quiet = new Set([...silent, ...woken]);
    const isStuck = (rank: number) =>
      answers.has(rank) &&
      (this.inquiries.get(call)?.get(rank)?.pending || (quiet.size > 0 && answers.get(rank)?.waiting));
    const isWokenAbsent = woken.some((rank) => !this.hasIssued(rank, call));
    const late = absent.filter((rank) => (isWokenAbsent ? quiet.has(rank) : !isStuck(rank)));
    return blameOn([late, silent, woken].find((ranks) => ranks.length > 0) ?? absent, answers, woken);
  }

  private hasIssued(rank: number, call: number): boolean {
    return (this.inquiries.get(call)?.get(rank)?.issued ?? 0) > call;
  }

  private answerAbout(call: number): Messages['answer'] {
    const { issued, pending } = this.ledger;
    return { call, issued, pending, descriptor: this.ledger.descriptorOf(call) };
  }

  private answer(to: number, call: number, site: string | undefined): void {
    this.messenger.post(to, { type: 'answer', ...this.answerAbout(call), site });
  }

  /** The ranks that have issued `call`, in order, with what each has. */
  private versions(call: number): Map<number, Descriptor> {
    const answers = [...(this.inquiries.get(call) ?? [])].sort(([a], [b]) => a - b);
    return new Map(
      answers.flatMap(([rank, { issued, descriptor }]) => (issued > call && descriptor ? [[rank, descriptor]] : [])),
    );
  }

  private review({ call, issued, descriptor }: Messages['answer']): void {
    const own = this.inquiries.get(call)?.get(this.group.rank)?.descriptor;
    if (issued > call && own && descriptor && describe(descriptor) !== describe(own)) this.disputed.add(call);
    if (!this.disputed.has(call)) return;
    if (this.absent(call).length === 0) this.convict(call);
    else this.group.conclude(VERDICT_MS, () => this.convict(call));
  }

  private convict(call: number, suspect = this.group.rank): void {
    const { group } = this;
    const versions = this.versions(call);
    const disagreement = disagreementIn(versions);
    const own = versions.get(group.rank);
    const mine = own ? `rank ${group.rank} has ${describe(own)}` : `rank ${group.rank} had finished`;
    const text = disagreement?.text ?? `${mine}, but rank ${suspect} sent data for another call`;
    const sites = new Map([...(this.inquiries.get(call) ?? [])].map(([rank, { site }]) => [rank, site]));
    sites.set(group.rank, this.ledger.pendingOf(call)?.knownSite ?? this.recorder.siteOf(call));
    group.fail('MISMATCH', `call ${call}: ${text}`, disagreement?.minority ?? [suspect], sites);
  }
}
