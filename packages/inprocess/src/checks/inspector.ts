import { type CallEvent, CclError } from '@ccl/core';
import type { Route } from '@ccl/core/backend';
import { CallSite, type Footprint, type Inspector, isBlank, whenSettled } from '@ccl/core/internal';
import type { Claim, Claims } from './claims.js';

/** Where each pending call of a job was made. */
export type Sites = Map<CallEvent | undefined, CallSite | undefined>;

/** It throws if only some buffers have values. Core stands an empty array in for one that a rank need not pass. */
function valuesIn({ reads, writes }: Footprint): boolean | undefined {
  const all = [...reads, ...writes].map(({ memory }) => memory);
  if (!all.some(isBlank)) return all.length > 0 || undefined;
  if (all.every((memory) => isBlank(memory) || memory.length === 0)) return false;
  throw new CclError('INVALID_ARGUMENT', 'a call cannot mix buffers that have no values with typed arrays');
}

/** Watches one rank's calls, and the puts into its windows. */
export class RankInspector implements Inspector {
  private latest: CallEvent | undefined;
  private site: CallSite | undefined;
  /** Whether the buffers of the call that is being issued have values, if it has any. */
  private hasValues: boolean | undefined;
  /** Puts that have landed. Their data stays hidden until a call of this rank ends, which could have told it of them. */
  private readonly landed: Claim[] = [];
  /** Those, and the ones that are still landing. */
  private readonly puts = new Set<Claim>();

  constructor(
    private readonly rank: number,
    private readonly claims: Claims,
    private readonly sites: Sites,
    private readonly onCall: (call: CallEvent, route: Route, hasValues: boolean | undefined) => void,
  ) {}

  enter(callee: unknown): void {
    this.site = new CallSite(callee);
  }

  observe(call: CallEvent, route: Route): void {
    if (call.state === 'pending') {
      this.latest = call;
      this.sites.set(call, this.site);
    } else {
      this.sites.delete(call);
      if (this.landed.length > 0) this.reveal(this.landed.splice(0));
    }
    const { hasValues } = this;
    this.hasValues = undefined;
    this.onCall(call, route, hasValues);
  }

  hold<T>(footprint: Footprint, issue: () => Promise<T>): Promise<T> {
    const { claims, rank, site } = this;
    const hasValues = valuesIn(footprint);
    claims.checkFree(footprint);
    let call: CallEvent | undefined;
    const owner = {
      rank,
      toString: () => `${call?.text} on rank ${rank}${site?.describe() ?? ''}, which is pending. Await it first.`,
    };
    const taken = claims.take(owner, footprint);
    this.hasValues = hasValues;
    const promise = issue();
    call = this.latest;
    claims.hide(taken);
    whenSettled(promise, () => claims.release(taken));
    return promise;
  }

  async admit(origin: number, footprint: Footprint, serve: () => Promise<void>): Promise<void> {
    const { claims, rank } = this;
    // An access may follow an earlier put in an order that this rank had no part in.
    const rivals = claims.rivalsOf(footprint);
    const rival = rivals.find((claim) => !this.puts.has(claim));
    if (rival)
      throw new CclError('BUFFER_IN_USE', `rank ${origin} reached into a buffer that belongs to ${rival.owner}`);
    this.reveal(rivals);
    const text = `a put by rank ${origin}, for which rank ${rank} has had no signal. Wait for one first.`;
    const taken = claims.take({ rank, toString: () => text }, { reads: [], writes: footprint.writes });
    for (const claim of taken) this.puts.add(claim);
    claims.hide(taken);
    await serve();
    claims.endWork(taken);
    this.landed.push(...taken);
  }

  /** For when the rank has failed or closed. */
  revealAll(): void {
    this.reveal([...this.puts]);
  }

  private reveal(puts: readonly Claim[]): void {
    for (const put of puts) this.puts.delete(put);
    this.claims.release(puts);
  }
}
