import type { AnyEndpoint } from '../backend/adapter.js';
import { LONGEST_TIMER_MS, runningTimeMs } from '../backend/clock.js';
import type { Loss } from '../backend/endpoint.js';
import { worldRankOf } from '../backend/endpoint.js';
import type { Message, Messages } from '../backend/message.js';
import { stallMs } from '../backend/settings.js';
import { writeAll } from '../files.js';
import { range } from '../plan/build.js';
import { durationText, reportOn, reportText } from '../record/job-report.js';
import { BEAT_MS, beatBytes, parseSighting, type Sighting, sightingOfSilent } from '../record/sighting.js';
import type { Witness } from '../record/witness.js';
import { afterTurn, inBackground } from '../runtime.js';
import type { Wait } from './pending.js';

/** How long the other ranks get to say what they are doing. */
const SURVEY_MS = 1000;
/** A rank whose calls are all younger than this is not waiting for anything in particular. */
const LEAST_WAIT_MS = 200;
const [WAITS_SHOWN, GROUPS_SHOWN] = [3, 64];

/** A call that has had to wait. */
export interface Waiter {
  readonly wait: Pick<Wait, 'text' | 'peers'>;
  /** By the endpoint's clock. */
  readonly issuedMs: number | undefined;
  locate(): Promise<string | undefined> | string | undefined;
}

/** The pending calls of one communicator. */
export interface Waiters {
  readonly group: {
    readonly place: string;
    readonly worldRanks: readonly number[];
    readonly route: { readonly members: readonly number[] };
  };
  waiters(): Waiter[];
}

interface Watched {
  readonly endpoint: AnyEndpoint;
  readonly losses: ReadonlyMap<number, Loss>;
  readonly adapted: { now(): number };
  recipients(): Waiters[];
  post(to: number, message: Message): void;
}

/** A survey that this rank has begun. */
interface Survey {
  readonly request: number;
  readonly missing: Set<number>;
  readonly sightings: Map<number, Sighting>;
  stop(): void;
}

/**
 * Says what a rank is doing: to `ccl status`, by its status file, and to a rank whose call has stalled. That rank reports
 * on the whole job. Of several that ask at once only the lowest does, and a rank that has been asked leaves the calls that
 * it then had to the asker. So one stall gets one report.
 */
export class Vigil {
  private readonly stallMs = stallMs();
  /** The calls that were issued until then have had their report. */
  private coveredMs = -Infinity;
  /** How many calls this rank had issued when it last reported. */
  private issuedAtReport = -1;
  private survey: Survey | undefined;
  private surveys = 0;
  private stopTimer: (() => void) | undefined;
  private stopBeating: (() => void) | undefined;
  private isStopped = false;
  /** How many calls the rank had issued at the last beat, and since when it has had that many. */
  private seen: { readonly issued: number; readonly sinceMs: number } | undefined;

  constructor(
    private readonly rank: Watched,
    private readonly witness: Witness,
  ) {
    if (rank.endpoint.station?.isWatched) this.stopBeating = inBackground(0, this.beat);
  }

  /** A call has had to wait. */
  arm(): void {
    if (!this.stopTimer && this.stallMs < Infinity) this.lookIn(this.stallMs);
  }

  /** Says whether it has taken a message. */
  takes(from: number, message: Message): boolean {
    if (message.type === 'survey') this.answer(from, message.request);
    else if (message.type === 'sighting') this.onSighting(from, message);
    else return false;
    return true;
  }

  stop(): void {
    this.isStopped = true;
    this.stopTimer?.();
    this.stopBeating?.();
    this.endSurvey();
    if (this.stopBeating) this.write({ rank: this.worldRank, state: 'closed' });
  }

  private get worldRank(): number {
    return worldRankOf(this.rank.endpoint, this.rank.endpoint.rank);
  }

  /** The start-up ranks that are or have been in the job. */
  private members(): number[] {
    const { size, founders = size } = this.rank.endpoint;
    const later = this.rank.recipients().flatMap(({ group }) => (founders < size ? group.route.members : []));
    return [...new Set([...range(0, founders), ...later])];
  }

  /** Oldest first. */
  private waits() {
    const nowMs = this.rank.adapted.now();
    const all = this.rank.recipients().flatMap((recipient) => {
      return recipient
        .waiters()
        .map((waiter) => ({ waiter, group: recipient.group, sinceMs: waiter.issuedMs ?? nowMs }));
    });
    return all.sort((a, b) => a.sinceMs - b.sinceMs);
  }

  private async sight(): Promise<Sighting> {
    const { witness, seen } = this;
    const [rank, nowMs, all] = [this.worldRank, this.rank.adapted.now(), this.waits()];
    const lastCall = witness.issued > 0 ? `${witness.sketch}` : undefined;
    if (all.length > 0 && nowMs - all[0].sinceMs >= Math.min(LEAST_WAIT_MS, this.stallMs)) {
      const stays = all.slice(0, WAITS_SHOWN).map(async ({ waiter, group, sinceMs }) => ({
        call: waiter.wait.text().replace(/,$/, '') + group.place,
        peers: waiter.wait.peers().map((peer) => group.worldRanks[peer]),
        forMs: Math.round(nowMs - sinceMs),
        site: await waiter.locate(),
      }));
      const waits = await Promise.all(stays);
      return { rank, state: 'waiting', forMs: waits[0].forMs, lastCall, waits, pending: all.length };
    }
    const forMs = seen && (seen.issued === witness.issued ? Math.round(runningTimeMs() - seen.sinceMs) : 0);
    const isCalling = all.length > 0 || (lastCall !== undefined && forMs !== undefined && forMs < LEAST_WAIT_MS);
    return isCalling ? { rank, state: 'calling', lastCall } : { rank, state: 'idle', forMs, lastCall };
  }

  private readonly beat = async (): Promise<void> => {
    const { issued } = this.witness;
    if (this.seen?.issued !== issued) this.seen = { issued, sinceMs: runningTimeMs() };
    const sighting = await this.sight();
    if (this.isStopped) return;
    this.write(sighting);
    this.stopBeating = inBackground(BEAT_MS, this.beat);
  };

  private write(sighting: Sighting): void {
    const { offset, bytes } = beatBytes({ ...sighting, atMs: Date.now() });
    try {
      writeAll(this.rank.endpoint.station?.statusFile as number, bytes, offset);
    } catch {
      // A job runs all the same where the disk is full.
    }
  }

  /** What has come meanwhile is read first, since that may be a survey. */
  private lookIn(ms: number): void {
    this.stopTimer = inBackground(Math.min(ms, LONGEST_TIMER_MS), () => afterTurn(() => this.isStopped || this.look()));
  }

  private look(): void {
    const nowMs = this.rank.adapted.now();
    const oldest = this.waits().find(({ sinceMs }) => sinceMs > this.coveredMs);
    this.stopTimer = undefined;
    if (!oldest) return;
    const leftMs = oldest.sinceMs + this.stallMs - nowMs;
    if (leftMs > 0 || this.survey) this.lookIn(leftMs > 0 ? leftMs : SURVEY_MS);
    else this.ask(nowMs);
  }

  private ask(nowMs: number): void {
    const { endpoint, losses } = this.rank;
    const others = this.members().filter((peer) => peer !== endpoint.rank && !losses.has(peer));
    const request = this.surveys++;
    this.coveredMs = nowMs;
    const stop = endpoint.after(others.length > 0 ? SURVEY_MS : 0, () => this.report());
    this.survey = { request, missing: new Set(others), sightings: new Map(), stop };
    for (const peer of others) this.rank.post(peer, { type: 'survey', context: 0, request });
  }

  private async answer(to: number, request: number): Promise<void> {
    const claim = this.survey ? 'rival' : this.issuedAtReport === this.witness.issued ? 'reported' : 'none';
    this.coveredMs = this.rank.adapted.now();
    const sighting = await this.sight();
    const isOver = claim === 'reported' && sighting.state !== 'waiting';
    this.rank.post(to, {
      type: 'sighting',
      context: 0,
      request,
      claim: isOver ? 'none' : claim,
      json: JSON.stringify(sighting),
    });
  }

  private onSighting(from: number, { request, claim, json }: Messages['sighting']): void {
    const { survey } = this;
    if (survey?.request !== request) return;
    const sighting = parseSighting(json);
    if (sighting) survey.sightings.set(from, { ...sighting, rank: worldRankOf(this.rank.endpoint, from) });
    survey.missing.delete(from);
    if (claim === 'reported' || (claim === 'rival' && from < this.rank.endpoint.rank)) this.endSurvey();
    else if (survey.missing.size === 0) this.report();
  }

  private endSurvey(): Survey | undefined {
    const { survey } = this;
    this.survey = undefined;
    survey?.stop();
    return survey;
  }

  private async report(): Promise<void> {
    const { endpoint, losses } = this.rank;
    const sightings = this.endSurvey()?.sightings;
    this.issuedAtReport = this.witness.issued;
    sightings?.set(endpoint.rank, await this.sight());
    const all = this.members().map((member): Sighting => {
      const [rank, cause] = [worldRankOf(endpoint, member), losses.get(member)?.message];
      return cause
        ? { rank, state: 'ended', cause }
        : (sightings?.get(member) ?? sightingOfSilent(rank, endpoint.station?.glimpse?.(member)));
    });
    const heading = `ccl: rank ${this.worldRank} has been in one call for ${durationText(this.stallMs)} (CCL_STALL_MS). The job goes on:`;
    console.error('%s', reportText(heading, reportOn(all), GROUPS_SHOWN));
  }
}
