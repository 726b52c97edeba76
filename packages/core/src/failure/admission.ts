// The members' side of `grow`. Their leader, rank 0, invites the newcomers that are waiting and tells the others. All then
// try to meet those, and agree on whether all could. Only then is a newcomer welcomed, so one that fails on the way in
// fails nobody, and every survivor ends up on the same communicator.

import { afterAnyTime } from '../backend/clock.js';
import type { Door, Invitation, Seating } from '../backend/door.js';
import type { Replay, Ruling } from '../backend/journal.js';
import { type Deferred, deferred, quietly } from '../call/call-promise.js';
import { checkFixed } from '../call/fixed.js';
import { decodeObject, encodeObject } from '../call/object-codec.js';
import { checkLimits, type Limits, limitsAnd, readOptions } from '../call/options.js';
import type { Sequence, Turn } from '../collectives/sequence.js';
import type { Values } from '../collectives/values.js';
import { checkInteger } from '../data/scalars.js';
import { CclError } from '../errors.js';
import { range } from '../plan/build.js';
import type { Group } from '../progress/group.js';
import type { Recovery, Successor } from './recovery.js';

/** The options of `grow`. */
export interface GrowOptions extends Limits {
  /** How many ranks to wait for, members included, for up to `timeoutMs`. No more are admitted. */
  readonly size?: number | undefined;
}

/** Once its time to wait is over, a call gives up after this many failed meetings. */
const MOST_MEETINGS = 3;

/** One call of `grow`. */
interface Attempt<C> {
  readonly turn: Turn;
  /** Its number in the rank's journal. */
  readonly serial: number;
  /** How many newcomers it may admit, and until when it waits for as many. */
  readonly most: number;
  readonly untilMs: number;
  /** How long it waits for a member that is late. */
  readonly patienceMs: number;
  /** Resolves if the world fails. */
  readonly interrupted: Deferred;
  /** The meeting that is under way, which no failure ends. */
  meeting?: Promise<C | undefined> | undefined;
}

export class Admission<C> {
  /** `move` makes the new communicator and closes this one, and `own` gives this one. */
  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly values: Values,
    private readonly recovery: Pick<Recovery<C>, 'ratify'>,
    private readonly faces: { own(): C; move(seating: Seating, ruling: Ruling, serial: number): Successor<C> },
  ) {}

  grow(given: unknown): Promise<C> {
    const { group, sequence } = this;
    return sequence.attempt('grow', () => {
      const options = readOptions(given, limitsAnd('size'));
      const size = options.size === undefined ? undefined : checkInteger('size', options.size, 1);
      if (group.route.root)
        throw new CclError(
          'INVALID_ARGUMENT',
          'only a communicator of the whole job can grow, and this one is part of it',
        );
      const [limits, defaultMs] = [checkLimits(options), group.endpoint.settings.timeoutMs];
      const { timeoutMs = defaultMs } = limits;
      const [waitMs, patienceMs] = size === undefined ? [0, timeoutMs] : [timeoutMs, defaultMs];
      const [most, untilMs] = [(size ?? Infinity) - group.size, group.adapted.now() + waitMs];
      const descriptor = { call: 'grow', label: size === undefined ? undefined : `to ${size}` } as const;
      const bounds = size === undefined ? limits : { ...limits, timeoutMs: waitMs + patienceMs };
      return sequence.run(descriptor, bounds, (turn) => {
        const attempt: Attempt<C> = {
          turn,
          serial: group.journal?.latest ?? 0,
          most,
          untilMs,
          patienceMs,
          interrupted: deferred(),
        };
        turn.pending.sequel = async () => {
          attempt.interrupted.resolve();
          return attempt.meeting;
        };
        return group.replay ? this.repeat(attempt, group.replay) : this.admit(attempt);
      });
    });
  }

  /** Under a replay, admits whom the record says, and asks nobody. */
  private async repeat(attempt: Attempt<C>, replay: Replay): Promise<C> {
    const grown = deferred<C>();
    const ruling = { flag: true, members: range(0, this.group.size), contexts: [] };
    const move = (seating: Seating) => grown.resolve(this.faces.move(seating, ruling, attempt.serial).communicator);
    if (!replay.awaitGrowth(this.group.worldRanks, move)) return this.faces.own();
    attempt.meeting = grown.promise;
    return grown.promise;
  }

  private async admit(attempt: Attempt<C>): Promise<C> {
    const { group } = this;
    const { turn } = attempt;
    for (let failures = 0; ; failures++) {
      const isLeading = group.rank === 0 && (failures < MOST_MEETINGS || group.adapted.now() < attempt.untilMs);
      const { door } = group.endpoint;
      const invitation = await this.announce(attempt, isLeading && door ? await this.invite(door, attempt) : undefined);
      if (!invitation || !door || group.world.failure) return this.faces.own();
      // A slow newcomer must not make the members time out.
      this.sequence.calls.startTimers();
      turn.pending.stopTimer();
      attempt.meeting = this.meet(door, invitation, attempt);
      const grown = await attempt.meeting;
      if (grown || group.world.failure) return grown ?? this.faces.own();
      attempt.meeting = undefined;
      turn.pending.startTimer();
    }
  }

  private async invite(door: Door, { most, untilMs, interrupted }: Attempt<C>): Promise<Invitation | undefined> {
    const { group } = this;
    let arrival: Deferred | undefined;
    door.open(() => arrival?.resolve());
    for (let isLate = group.adapted.now() >= untilMs; most > 0 && !group.world.failure; ) {
      if (isLate || door.waiting() >= most) {
        const invitation = door.waiting() > 0 ? await door.invite(most, group.route.members) : undefined;
        if (invitation || isLate) return invitation;
        continue;
      }
      arrival = deferred();
      const stop = afterAnyTime(group.endpoint, Math.max(0, untilMs - group.adapted.now()), () => {
        isLate = true;
        arrival?.resolve();
      });
      group.isExpecting = true;
      await Promise.race([arrival.promise, interrupted.promise]);
      group.isExpecting = false;
      stop();
    }
    return undefined;
  }

  /** Gives every member the leader's invitation. With none, that is one broadcast of four bytes. */
  private async announce(attempt: Attempt<C>, own: Invitation | undefined): Promise<Invitation | undefined> {
    const { group, values } = this;
    const broadcast = (data: Int32Array | Uint8Array) =>
      values.execute(attempt.turn, checkFixed('broadcast', data, undefined, group), false);
    if (own)
      attempt.interrupted.promise.then(() => void (attempt.meeting ?? group.endpoint.door?.conclude(own, false)));
    const sent = own && encodeObject(own);
    const length = Int32Array.of(sent?.length ?? 0);
    if (!group.world.failure) await broadcast(length);
    if (length[0] === 0 || group.world.failure) return undefined;
    const bytes = sent ?? new Uint8Array(length[0]);
    await broadcast(bytes);
    return own ?? (decodeObject(bytes) as Invitation);
  }

  /** It gives undefined if the members have agreed to admit nobody. */
  private async meet(door: Door, invitation: Invitation, attempt: Attempt<C>): Promise<C | undefined> {
    const [{ group }, { interrupted, serial, patienceMs }] = [this, attempt];
    // Another member's meeting may end much later than this one's.
    const timeoutMs = patienceMs + (door.meetingMs?.(group.size + invitation.count) ?? 0);
    const meeting = door.meet(invitation, group.route.members).catch(() => undefined);
    const seating = await Promise.race([meeting, interrupted.promise.then(() => undefined)]);
    let grown: C | undefined;
    try {
      grown = await this.recovery.ratify(seating && ((ruling) => this.faces.move(seating, ruling, serial)), timeoutMs);
      return grown;
    } finally {
      door.conclude(invitation, grown !== undefined);
      if (!grown) quietly(meeting.then((unused) => unused?.endpoint?.close()));
    }
  }
}
