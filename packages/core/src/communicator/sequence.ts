import type { Start } from '../backend/endpoint.js';
import type { Footprint } from '../backend/inspector.js';
import { type CallName, type Descriptor, describe } from '../call/descriptor.js';
import type { Limits } from '../call/options.js';
import type { View } from '../call/view.js';
import { type CclError, inCall } from '../errors.js';
import { CallLog } from './call-log.js';
import { CallPromise, deferred, never } from './call-promise.js';
import { Diagnosis, type Ledger } from './diagnosis.js';
import type { Group } from './group.js';
import type { Whereabouts } from './roll-call.js';

/** A collective that is checked and bound, and can be started any number of times. */
export interface Launch<T> {
  readonly descriptor: Descriptor;
  /** The descriptor in words. */
  readonly text: string;
  readonly limits: Limits;
  readonly start: Start;
  /** Stands for `start` if the call before had the same text. */
  readonly again: Start;
  readonly input: View;
  readonly output: View;
  footprint(): Footprint;
  /** Already resolved, so that a call that finishes at once allocates nothing. */
  readonly result: Promise<T>;
}

/** A collective's place in the order of issue. */
export interface Turn {
  readonly call: number;
  /** Runs a plan, once every earlier collective has started all of its own. `last` lets later ones start. */
  execute(start: Start, last: boolean): Promise<void>;
}

/** Numbers a communicator's collectives, and starts their plans in that order. */
export class Sequence implements Ledger {
  issued = 0;
  /** One more than the number of the last call that was not refused. */
  accepted = 0;
  readonly diagnosis: Diagnosis;
  private readonly log = new CallLog();
  /** The text of the last call, if it was a launch. */
  private lastText: string | undefined;
  private readonly unsettled = new Map<number, Descriptor>();
  /** Set while some collective has yet to start its last plan. */
  private queue: Promise<void> | undefined;

  constructor(private readonly group: Group) {
    this.diagnosis = new Diagnosis(group, this);
    group.on('goodbye', (from, goodbye) => {
      // Its sender takes no part in these, though this rank may have finished them by only sending.
      if (goodbye.accepted < this.accepted) this.failForAbsence(from, this.firstAcceptedFrom(goodbye.accepted));
    });
  }

  get pending(): number {
    return this.unsettled.size;
  }

  descriptorOf(call: number): Descriptor | undefined {
    return call < this.issued ? (this.log.descriptorOf(call) ?? this.unsettled.get(call)) : undefined;
  }

  /** Whether every call below `count` has been issued and has settled. */
  hasFinished(count: number): boolean {
    const [oldest = this.issued] = this.unsettled.keys();
    return oldest >= count;
  }

  /** A call with a wrong argument still takes its number, so that the next is never matched with the others' this. */
  refuse(call: CallName, error: unknown): Promise<never> {
    const refusal = this.group.refusal();
    if (refusal) return refusal;
    const reason = inCall(call, error);
    const { recorder } = this.group;
    const descriptor = { call, refused: true } as const;
    recorder.end(recorder.begin(descriptor, this.number(descriptor)), reason as CclError);
    this.group.onProgress();
    return CallPromise.rejected(reason);
  }

  /** Numbers a call that runs no plan and needs no rank that has closed, so that it is compared with the others'. */
  mark(descriptor: Descriptor, call: Promise<unknown>): void {
    const { recorder } = this.group;
    recorder.follow(recorder.begin(descriptor, this.number(descriptor)), call);
    this.group.onProgress();
  }

  /** Makes a collective, and refuses it if `issue` throws, which it may only before the call has a number. */
  attempt<T>(call: CallName, issue: () => Promise<T>): Promise<T> {
    try {
      return this.group.refusal() ?? issue();
    } catch (error) {
      return this.refuse(call, error);
    }
  }

  start<T>(launch: Launch<T>): Promise<T> {
    const { group } = this;
    const { descriptor, text, limits, result } = launch;
    const start = text === this.lastText ? launch.again : launch.start;
    if (group.recorder.isWatched || this.isHindered(limits)) return this.startSlowly(launch, start);
    const call = this.number(descriptor, text);
    this.accepted = call + 1;
    group.follow(limits);
    const running = group.execute(start, call);
    if (running) return this.awaitRun(group.recorder.begin(descriptor, call), call, launch, running);
    group.recorder.skip(call, this);
    return result;
  }

  private isHindered({ signal }: Limits): boolean {
    const { closed, world, goodbyes } = this.group;
    return (
      closed || world.failure !== undefined || this.queue !== undefined || goodbyes.size > 0 || signal?.aborted === true
    );
  }

  /** Like `start`, for a call that must be recorded before it runs, or that cannot simply run. */
  private startSlowly<T>(launch: Launch<T>, start: Start): Promise<T> {
    const { group } = this;
    const { descriptor, text, limits, result, footprint } = launch;
    const issue = () => {
      if (this.isHindered(limits))
        return this.startStaged(descriptor, limits, (turn) => turn.execute(start, true).then(() => result), text);
      const { call, ticket } = this.accept(descriptor, limits, text);
      return this.awaitRun(ticket, call, launch, group.execute(start, call) ?? Promise.resolve());
    };
    return this.attempt(descriptor.call, () => group.hold(footprint, issue));
  }

  private awaitRun<T>(ticket: number, call: number, launch: Launch<T>, running: Promise<void>): Promise<T> {
    return this.track(
      ticket,
      call,
      launch.descriptor,
      launch.limits,
      running.then(() => launch.result),
    );
  }

  private accept(descriptor: Descriptor, limits: Limits, text: string | undefined): { call: number; ticket: number } {
    const call = this.number(descriptor, text);
    this.accepted = call + 1;
    const ticket = this.group.recorder.begin(descriptor, call);
    this.group.follow(limits);
    return { call, ticket };
  }

  /** Starts a collective that has something to find out before it can start a plan. */
  startStaged<T>(descriptor: Descriptor, limits: Limits, body: (turn: Turn) => Promise<T>, text?: string): Promise<T> {
    const { group } = this;
    const refusal = group.refusal();
    if (refusal) return refusal;
    const { call, ticket } = this.accept(descriptor, limits, text);
    for (const [rank, goodbye] of group.goodbyes) if (call >= goodbye.accepted) this.failForAbsence(rank, call);
    if (group.world.failure || limits.signal?.aborted) return this.track(ticket, call, descriptor, limits, never());

    const earlier = this.queue;
    const started = deferred();
    const queue = started.promise.then(() => {
      if (this.queue === queue) this.queue = undefined;
    });
    this.queue = queue;
    const execute: Turn['execute'] = async (start, last) => {
      if (earlier) await earlier;
      const running = group.execute(start, call);
      if (last) started.resolve();
      await running;
    };
    const finished = body({ call, execute }).then((result) => {
      started.resolve(earlier);
      return result;
    });
    return this.track(ticket, call, descriptor, limits, finished);
  }

  private number(descriptor: Descriptor, text?: string): number {
    const call = this.issued++;
    if (text === undefined || text !== this.lastText) this.log.add(call, descriptor);
    this.lastText = text;
    if (this.diagnosis.owesAnswers) this.diagnosis.issued(call);
    return call;
  }

  private track<T>(ticket: number, call: number, descriptor: Descriptor, limits: Limits, body: Promise<T>): Promise<T> {
    const { diagnosis, unsettled } = this;
    unsettled.set(call, descriptor);
    const wait = {
      text: () => `call ${call}, ${describe(descriptor)},`,
      peers: () => diagnosis.absent(call),
      inquire: () => diagnosis.inquire(call),
      blame: (answers: Whereabouts) => diagnosis.blame(call, answers),
    };
    const settled = body.then((result) => {
      unsettled.delete(call);
      diagnosis.settled(call);
      return result;
    });
    return this.group.recorder.follow(ticket, this.group.track(wait, limits, settled));
  }

  private firstAcceptedFrom(first: number): number {
    let call = first;
    while (this.descriptorOf(call)?.refused) call++;
    return call;
  }

  private failForAbsence(peer: number, call: number): void {
    const { group } = this;
    const descriptor = this.descriptorOf(call);
    const text = descriptor ? describe(descriptor) : 'a collective';
    if (call >= (group.goodbyes.get(peer)?.issued ?? 0)) group.failForClosed(peer, `call ${call}, ${text},`);
    else
      group.fail('MISMATCH', `call ${call}: rank ${peer} refused its arguments, rank ${group.rank} has ${text}`, [
        peer,
      ]);
  }
}
