// What a call writes is poison whenever a program can look at it, and is itself only while the executor runs. What it
// reads is compared with a copy. So a program that touches either finds out at once, and not one time in a thousand.

import { CclError } from '@ccl/core';
import type { Memory } from '@ccl/core/backend';
import { type Footprint, isBlank, onHost, type Region } from '@ccl/core/internal';
import { Guard } from './guard.js';

/** What has a buffer: a pending call, or a put that its target has yet to hear of. */
interface Owner {
  readonly rank: number;
  /** Finishes the sentence "the buffer belongs to …". */
  toString(): string;
}

export interface Claim {
  readonly owner: Owner;
  readonly buffer: object;
  readonly start: number;
  readonly end: number;
  readonly writes: boolean;
  /** A region that is read and also written has a guard only as the second. */
  readonly guard: Guard | undefined;
}

type Span = Pick<Claim, 'buffer' | 'start' | 'end'>;

const spanOf = (memory: Memory): Span => {
  const { buffer, byteOffset, byteLength } = isBlank(memory) ? memory : onHost(memory);
  return { buffer, start: byteOffset, end: byteOffset + byteLength };
};

const overlap = (a: Span, b: Span) => a.buffer === b.buffer && Math.max(a.start, b.start) < Math.min(a.end, b.end);

/** Who owns which bytes, for all the ranks of a job, since programs in one process can share arrays. */
export class Claims {
  private readonly byBuffer = new Map<object, Set<Claim>>();
  /** For each rank, the hidden regions that its executor has work on. */
  private readonly inWork = new Map<number, Set<Claim>>();
  private readonly shown = new Set<number>();

  /** `onChanged` is told of a region that a program has changed under its owner. */
  constructor(private readonly onChanged: (owner: Owner) => void) {}

  /** The claims that a footprint would clash with. */
  rivalsOf({ reads, writes }: Footprint): Claim[] {
    const rivals: Claim[] = [];
    for (const { memory } of writes) for (const claim of this.at(memory)) rivals.push(claim);
    for (const { memory } of reads) for (const claim of this.at(memory)) if (claim.writes) rivals.push(claim);
    return rivals;
  }

  /** Throws `BUFFER_IN_USE` unless a call may have this footprint. */
  checkFree(footprint: Footprint): void {
    const [rival] = this.rivalsOf(footprint);
    if (rival) throw new CclError('BUFFER_IN_USE', `a buffer still belongs to ${rival.owner}`);
    if (footprint.inPlace) return;
    const spans = footprint.writes.map(({ memory }) => spanOf(memory));
    const clashes = (_: Region, index: number) =>
      spans.some((span, other) => other !== index && overlap(span, spans[index]));
    if (footprint.writes.some(clashes)) throw new CclError('BUFFER_IN_USE', 'two items receive into one buffer');
  }

  /** Nothing is hidden yet, so that the call can read its buffers while it is issued. */
  take(owner: Owner, { reads, writes }: Footprint): Claim[] {
    const taken: Claim[] = [];
    for (const region of [...writes, ...reads]) {
      const span = spanOf(region.memory);
      const { buffer, start, end } = span;
      const isWritten = taken.length < writes.length;
      const isGuarded =
        start < end &&
        !isBlank(region.memory) &&
        (isWritten || !taken.some((other) => other.writes && overlap(span, other)));
      const guard = isGuarded
        ? new Guard(new Uint8Array(buffer as ArrayBuffer, start, end - start), region.dtype, isWritten)
        : undefined;
      const claim = { buffer, start, end, owner, writes: isWritten, guard };
      this.byBuffer.set(buffer, (this.byBuffer.get(buffer) ?? new Set<Claim>()).add(claim));
      taken.push(claim);
    }
    return taken;
  }

  hide(claims: Iterable<Claim>): void {
    for (const { guard } of claims) guard?.hide();
  }

  release(claims: readonly Claim[]): void {
    this.check(claims);
    for (const claim of claims) {
      const others = this.byBuffer.get(claim.buffer);
      if (!others?.delete(claim)) continue;
      if (others.size === 0) this.byBuffer.delete(claim.buffer);
      claim.guard?.show();
    }
    this.endWork(claims);
  }

  /** Says that a rank's executor has work on these buffers, and gives the rank's claims on them. */
  beginWork(rank: number, input: Memory, output: Memory): Claim[] {
    const all = input === output ? this.at(input) : [...this.at(input), ...this.at(output)];
    const claims = all.filter(({ owner }) => owner.rank === rank);
    const inWork = this.inWork.get(rank) ?? new Set();
    for (const claim of claims) if (claim.writes) inWork.add(claim);
    this.inWork.set(rank, inWork);
    if (this.shown.has(rank)) this.reveal(claims);
    return claims;
  }

  endWork(claims: readonly Claim[]): void {
    for (const claim of claims) this.inWork.get(claim.owner.rank)?.delete(claim);
  }

  /** Called before a rank's executor runs. */
  show(rank: number): void {
    if (this.shown.has(rank)) return;
    this.shown.add(rank);
    this.reveal([...(this.inWork.get(rank) ?? [])]);
  }

  /** Lets a rank's executor run in the middle of its program. */
  whileShown<T>(rank: number, run: () => T): T {
    const wasShown = this.shown.has(rank);
    this.show(rank);
    const outcome = run();
    if (!wasShown && this.shown.delete(rank)) this.hide(this.inWork.get(rank) ?? []);
    return outcome;
  }

  /** Called before the programs run. */
  hideShown(): void {
    if (this.shown.size === 0) return;
    for (const rank of this.shown) this.hide(this.inWork.get(rank) ?? []);
    this.shown.clear();
  }

  check(claims: readonly Claim[]): void {
    const changed = claims.find(
      (claim) => this.byBuffer.get(claim.buffer)?.has(claim) && claim.guard?.isIntact() === false,
    );
    if (changed) this.onChanged(changed.owner);
  }

  private reveal(claims: readonly Claim[]): void {
    this.check(claims);
    for (const { guard } of claims) guard?.show();
  }

  private at(memory: Memory): Claim[] {
    const span = spanOf(memory);
    const claims = this.byBuffer.get(span.buffer);
    return claims ? [...claims].filter((claim) => overlap(claim, span)) : [];
  }
}
