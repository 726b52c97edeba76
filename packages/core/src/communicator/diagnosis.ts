import type { Messages } from '../backend/message.js';
import { type Descriptor, describe } from '../call/descriptor.js';
import { ranksText } from '../errors.js';
import type { Group } from './group.js';

/** Once ranks are known to disagree, those that have yet to arrive get this long to be counted. */
const VERDICT_MS = 500;

/** A rank's own record of its collectives. */
export interface Ledger {
  readonly issued: number;
  readonly pending: number;
  /** Undefined for a call that is yet to come or long past. */
  descriptorOf(call: number): Descriptor | undefined;
}

type Answers = Map<number, Messages['answer']>;

/** Finds out, by asking the other ranks, why a collective is not finishing: who disagrees, or who is not there. */
export class Diagnosis {
  private readonly inquiries = new Map<number, Answers>();
  /** The calls for which some rank has another description than this one. */
  private readonly disputed = new Set<number>();
  /** For calls that this rank has yet to issue, who is waiting to hear of them. */
  private readonly owed = new Map<number, number[]>();

  constructor(
    private readonly group: Group,
    private readonly ledger: Ledger,
  ) {
    group.onStrayTile = (call, peer) => this.suspect(call, peer);
    group.on('ask', (from, { call }) => {
      this.answer(from, call);
      if (call >= ledger.issued) this.owed.set(call, [...(this.owed.get(call) ?? []), from]);
    });
    group.on('answer', (from, answer) => {
      if (this.inquiries.get(answer.call)?.set(from, answer)) this.review(answer);
    });
  }

  get owesAnswers(): boolean {
    return this.owed.size > 0;
  }

  issued(call: number): void {
    for (const asker of this.owed.get(call) ?? []) this.answer(asker, call);
    this.owed.delete(call);
  }

  settled(call: number): void {
    this.inquiries.delete(call);
  }

  inquire(call: number): void {
    if (this.inquiries.has(call)) return;
    this.inquiries.set(call, new Map([[this.group.rank, this.answerAbout(call)]]));
    for (const other of this.group.others()) this.group.post(other, { type: 'ask', call });
  }

  /** Something from `peer` did not belong to `call`. The world will fail, with as much detail as can be had. */
  suspect(call: number, peer: number): void {
    this.inquire(call);
    this.group.conclude(VERDICT_MS, () => this.convict(call, peer));
  }

  /** The ranks that are not known to have issued `call`. */
  absent(call: number): number[] {
    const answers = this.inquiries.get(call);
    return this.group.others().filter((rank) => (answers?.get(rank)?.issued ?? 0) <= call);
  }

  /** A rank that is still waiting in an earlier collective is a victim too, unless no other is to be found. */
  blame(call: number): { ranks: number[]; text: string } {
    const absent = this.absent(call);
    const idle = absent.filter((rank) => !this.inquiries.get(call)?.get(rank)?.pending);
    const ranks = idle.length > 0 ? idle : absent;
    const states = groupBy(ranks, (rank) => {
      const answer = this.inquiries.get(call)?.get(rank);
      if (!answer) return 'did not answer';
      const last = answer.descriptor && `last call: ${answer.issued - 1}, ${describe(answer.descriptor)}`;
      return `never arrived (${last ?? 'no calls yet'})`;
    });
    const text = [...states].map(([state, those]) => `${ranksText(those)} ${state}`).join('; ');
    return { ranks, text: text || 'every rank had arrived, and the data was still moving' };
  }

  private answerAbout(call: number): Messages['answer'] {
    const { issued, pending } = this.ledger;
    return { call, issued, pending, descriptor: this.ledger.descriptorOf(Math.min(call, issued - 1)) };
  }

  private answer(to: number, call: number): void {
    this.group.post(to, { type: 'answer', ...this.answerAbout(call) });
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
    const camps = groupBy([...versions.keys()], (rank) => describe(versions.get(rank) as Descriptor));
    if (camps.size < 2) {
      const own = versions.get(group.rank);
      const mine = own ? `rank ${group.rank} has ${describe(own)}` : `rank ${group.rank} had finished`;
      group.fail('MISMATCH', `call ${call}: ${mine}, but rank ${suspect} sent data for another call`, [suspect]);
      return;
    }
    // Camps are in the order of their lowest ranks, so a tie goes to the lowest rank's.
    const majority = [...camps.values()].reduce((most, camp) => (camp.length > most.length ? camp : most));
    const sides = [...camps].map(([text, camp]) => `${ranksText(camp)} ${camp.length === 1 ? 'has' : 'have'} ${text}`);
    const minority = [...camps.values()].flatMap((camp) => (camp === majority ? [] : camp)).sort((a, b) => a - b);
    group.fail('MISMATCH', `call ${call}: ${sides.join(', ')}${differences([...versions.values()])}`, minority);
  }
}

function differences(descriptors: Descriptor[]): string {
  if (descriptors.some(({ refused }) => refused)) return '';
  const fields = [...new Set(descriptors.flatMap(Object.keys))] as (keyof Descriptor)[];
  const differing = fields.filter((field) => descriptors.some((other) => other[field] !== descriptors[0][field]));
  const names = differing.includes('call')
    ? ['call']
    : differing.map((field) => (field === 'digest' ? 'counts' : field));
  return `; they differ in ${names.join(' and ')}`;
}

function groupBy(ranks: number[], keyOf: (rank: number) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const rank of ranks) {
    const key = keyOf(rank);
    if (!groups.get(key)?.push(rank)) groups.set(key, [rank]);
  }
  return groups;
}
