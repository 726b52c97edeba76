import { never, quietly } from '../call/call-promise.js';
import { type Limits, NO_LIMITS } from '../call/options.js';
import type { Fault, Orderings, Start } from '../plan/work.js';
import type { Recorder } from '../record/recorder.js';
import { Deadlines } from './deadlines.js';
import type { Group } from './group.js';
import { type Ordered, type Owner, Pending, type Wait } from './pending.js';
import type { Progress } from './progress.js';
import type { RollCall } from './roll-call.js';
import type { Trails } from './trails.js';
import type { Vigil } from './vigil.js';

const NO_WAIT: Wait = { text: () => 'a call that has ended', peers: () => [] };

/** What the pending calls tell the parts of their communicator that deal with failure and closing. */
export interface CallHooks {
  /** A call has ended, or something else has happened that a closing member may be waiting for. */
  onProgress(): void;
  /** Data of another call has arrived in place of that of collective `call`. */
  onStrayData(call: number, peer: number): void;
  /** The data link to a start-up rank has broken, and no cause has been given. */
  onSevered(peer: number, fault: Fault): void;
}

/** The calls of one communicator that have not settled, in the order of issue. */
export class PendingCalls implements Owner {
  size = 0;
  readonly deadlines: Deadlines;
  private readonly hooks = {} as CallHooks;
  private first: Pending | undefined;
  private last: Pending | undefined;
  /** The ends of the calls that have resolved as soon as they were enqueued. */
  private enqueued: Set<Promise<unknown>> | undefined;

  constructor(
    readonly group: Group,
    readonly recorder: Recorder,
    readonly rollCall: RollCall,
    readonly trails: Trails,
    readonly progress: Progress,
    readonly vigil: Vigil | undefined,
  ) {
    const { endpoint, adapted } = group;
    this.deadlines = new Deadlines({ after: (ms, fire) => endpoint.after(ms, fire), now: adapted.now });
  }

  /** V8 puts a function that is assigned straight to a property in old space, where it keeps a whole closed job alive. */
  hook(hooks: Partial<CallHooks>): void {
    Object.assign(this.hooks, hooks);
  }

  onProgress(): void {
    this.hooks.onProgress();
  }

  /** Orders a call that is being issued after its `stream`, on a backend that has streams. */
  order(limits: Limits, wait: Pick<Wait, 'text'>): Ordered {
    return limits.stream === undefined ? limits : this.orderAfter(limits.stream, limits, wait);
  }

  /** Set while calls that have resolved are still running. It resolves when those have ended. */
  get stillRunning(): Promise<unknown> | undefined {
    return this.enqueued?.size ? Promise.all(this.enqueued) : undefined;
  }

  /** What is left of a call that resolves early counts as a pending call, so it has a deadline and closing waits for it. */
  private orderAfter(stream: bigint, limits: Limits, wait: Pick<Wait, 'text'>): Ordered {
    const { endpoint } = this.group;
    if (!endpoint.order) {
      endpoint.follow?.(stream);
      return limits;
    }
    const onEnqueued = (end: Promise<Fault | undefined>) => {
      const text = `the enqueued work of ${wait.text()}`;
      const rest = { text: () => text, peers: () => [] };
      const ended = this.trackQuietly(rest, { timeoutMs: limits.timeoutMs }, this.outcomeOf(end, 0));
      this.enqueued ??= new Set();
      this.enqueued.add(ended);
      ended.then(() => this.enqueued?.delete(ended));
    };
    return { ...limits, orderings: [endpoint.order(stream, limits.settle && onEnqueued)] };
  }

  /** Gives a call its deadline, and ends it if the world fails. Its caller resolves it. */
  open<T>(wait: Wait, limits: Ordered, ticket?: number): Pending<T> {
    const issuedMs = limits.timeoutMs === undefined ? undefined : this.group.adapted.now();
    const pending = new Pending<T>(this, wait, limits, ticket, issuedMs);
    pending.previous = this.last;
    if (this.last) this.last.next = pending;
    else this.first = pending;
    this.last = pending;
    this.size++;
    this.progress.begin(this);
    pending.watch();
    return pending;
  }

  /** The promise of a call that has finished as it was issued. */
  finish<T>(ticket: number, value: T, bytes: number): Promise<T> {
    const { journal } = this.group;
    if (journal && !journal.passes()) return this.finishAtGate(ticket, value, bytes);
    this.recorder.end(ticket);
    return this.progress.settle(value, bytes);
  }

  private finishAtGate<T>(ticket: number, value: T, bytes: number): Promise<T> {
    const pending = this.open<T>(NO_WAIT, NO_LIMITS, ticket);
    pending.resolve(value, bytes);
    return pending.promise;
  }

  /** Where the program is: in its oldest pending call, or else past its last one. The simulator says that in its own way. */
  locate(): Promise<string | undefined> | undefined {
    return this.group.witness && Promise.resolve(this.first ? this.first.locate() : this.recorder.siteOf());
  }

  /** Like `open`, for a call that ends with `body`. If that rejects, the world fails. */
  track<T>(wait: Wait, limits: Ordered, body: Promise<T>, ticket?: number): Promise<T> {
    const pending = this.open<T>(wait, limits, ticket);
    body.then(
      (value) => pending.resolve(value),
      (error) => pending.fail(error),
    );
    return pending.promise;
  }

  /** Tracks something that no program awaits. It resolves however that ends, and a failure stays unobserved. */
  trackQuietly(wait: Wait, limits: Limits, body: Promise<unknown>): Promise<void> {
    return quietly(this.track(wait, limits, body));
  }

  remove(pending: Pending): void {
    const { previous, next } = pending;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    pending.previous = pending.next = undefined;
    this.size--;
    this.deadlines.remove(pending);
    this.progress.end();
    this.onProgress();
  }

  /** The calls that have no timer yet are the latest. */
  startTimers(): void {
    let first: Pending | undefined;
    for (let pending = this.last; pending?.stage === 'untimed'; pending = pending.previous) first = pending;
    for (let pending = first; pending; pending = pending.next) pending.startTimer();
    if (first) this.vigil?.arm();
  }

  some(test: (pending: Pending) => boolean): boolean {
    for (let pending = this.last; pending; pending = pending.previous) if (test(pending)) return true;
    return false;
  }

  /** Every call, or the `most` that were issued last. */
  all(most = Infinity): Pending[] {
    const all: Pending[] = [];
    for (let pending = this.last; pending && all.length < most; pending = pending.previous) all.push(pending);
    return all.reverse();
  }

  /** Ends the calls that only wait for something that may never come. */
  cancelPassive(): void {
    for (const pending of this.all()) if (pending.wait.passive) this.cancel(pending);
  }

  cancel(pending: Pending): void {
    pending.withdraw('CLOSED', `the communicator was closed during ${pending.wait.text()}`);
  }

  /** Starts work, unless the world has failed. Any fault is for the caller to pass to `onFault`. */
  start(start: Start, call: number, orderings?: Orderings): ReturnType<Start> {
    return this.group.world.failure ? never() : start(call, orderings);
  }

  /** Starts work. If it meets a fault the world fails, and the promise never settles. */
  execute(start: Start, call: number, orderings?: Orderings): Promise<void> | undefined {
    const running = this.start(start, call, orderings);
    return running && this.outcomeOf(running, call);
  }

  private outcomeOf(running: Promise<Fault | undefined>, call: number): Promise<void> {
    return running.then((fault) => fault && this.onFault(call, fault));
  }

  /** Leads to the world's failure. */
  onFault(call: number, fault: Fault): Promise<void> {
    const { group, hooks } = this;
    const peer = fault.peer === undefined ? undefined : group.rankOf(fault.peer);
    const place = peer === undefined ? `rank ${group.rank}` : `rank ${group.rank}, from rank ${peer}`;
    const fail = () => group.fail(fault.code, `on ${place}: ${fault.message}`, [peer ?? group.rank]);
    if (fault.code === 'MISMATCH' && peer !== undefined) {
      // Tiles carry 32 bits of the number. The earlier of the two calls is where the ranks first differed.
      hooks.onStrayData(call + Math.min(0, ((fault.call ?? call) - call) | 0), peer);
    } else if (fault.code === 'PEER_LOST' && fault.peer !== undefined) {
      // A peer that has failed takes back its buffers and windows. That is no broken link, and its word is on its way.
      group.concludeAbout(fault.peer, () => {
        hooks.onSevered(fault.peer as number, fault);
        fail();
      });
    } else if (fault.code === 'DEVICE' && fault.peer !== undefined) {
      // A peer's device refuses requests as its process dies, a moment before the exit shows.
      group.concludeAbout(fault.peer, fail);
    } else fail();
    return never();
  }
}
