import type { Footprint } from '../backend/inspector.js';
import { never, quietly } from '../call/call-promise.js';
import { checkFixed } from '../call/fixed.js';
import {
  type Counts,
  checkLimits,
  type Limits,
  limitsAnd,
  NO_LIMITS,
  type RowOption,
  readLimits,
  readOptions,
  type Unchecked,
} from '../call/options.js';
import { checkLength, checkRowLength, checkRows, sum } from '../call/request.js';
import { sliceOf, type View, viewOf } from '../call/view.js';
import type { Sequence } from '../collectives/sequence.js';
import type { Values } from '../collectives/values.js';
import type { Data } from '../data/buffer.js';
import { checkInteger, checkRank } from '../data/scalars.js';
import { CclError, ranksText } from '../errors.js';
import { packedParts } from '../plan/blocks.js';
import type { Orderings } from '../plan/work.js';
import type { Group } from '../progress/group.js';
import type { PendingCalls } from '../progress/pending-calls.js';
import type { Exposure, RemoteAccess } from './remote-access.js';
import { type Signals, signalling } from './signals.js';

/**
 * A buffer on every rank, which the others may write and read without a matching call.
 *
 * @example
 * ```ts
 * const window = await comm.window(inbox);
 * window.put(values, { to: next, offset: 0 });
 * window.signal(next);
 * await window.wait(previous); // inbox now holds the previous rank's values
 * await window.close();
 * ```
 */
export interface Window {
  /** Writes into the buffer of rank `to`, from element `offset`. Resolves once the data is there. */
  put(data: Data, options: Limits & { readonly to: number; readonly offset?: number }): Promise<void>;
  /** Fills `data` from the buffer of rank `from`, starting at element `offset`. */
  get<X extends Data>(
    data: X,
    options: Limits & { readonly from: number; readonly offset?: number },
  ): Promise<{ output: X; from: number }>;
  /** The sending half of an all-to-all-v: puts each of the packed blocks at its rank's offset. */
  putV(
    data: Data,
    options: Limits & RowOption & { readonly sendCounts: Counts; readonly remoteOffsets: Counts },
  ): Promise<void>;
  /** Lets one `wait` on rank `to` finish, after the puts that were issued before this. */
  signal(to: number, limits?: Limits): Promise<void>;
  /** Takes one signal from rank `from`. */
  wait(from: number, limits?: Limits): Promise<void>;
  /** Resolves once all of this rank's earlier puts and gets have. */
  flush(limits?: Limits): Promise<void>;
  /** Collective. Cancels this rank's waits, and resolves once no rank can reach the buffer any more. */
  close(limits?: Limits): Promise<void>;
}

export interface WindowParts {
  readonly group: Group;
  readonly calls: PendingCalls;
  readonly sequence: Sequence;
  readonly values: Values;
  readonly access: RemoteAccess;
  readonly signals: Signals;
}

/** An access that has been checked. */
interface Access<T> extends Partial<Footprint> {
  /** The ranks that it needs. */
  readonly peers: readonly number[];
  start(orderings: Orderings | undefined): Promise<T>;
}

export function openWindow(parts: WindowParts, buffer: unknown, given: unknown): Promise<Window> {
  const { group, sequence, values, access } = parts;
  return sequence.attempt('window', () => {
    const options = readOptions(given, limitsAnd('dtype'));
    const view = viewOf('buffer', buffer, options.dtype);
    const descriptor = { call: 'window', dtype: view.dtype } as const;
    return sequence.run(descriptor, checkLimits(options), async (turn) => {
      // Exposed first, since a rank that finishes sooner may put at once.
      const exposure = access.expose(turn.call, view);
      const { direct } = exposure;
      const cards = await values.gatherNumbers(turn, [view.length, ...(direct?.card ?? [])], !direct);
      if (direct) {
        direct.connect(cards.map((card) => card.slice(1)));
        await values.execute(turn, checkFixed('barrier', undefined, undefined, group), true);
      }
      const lengths = cards.map(([length]) => length);
      return new OpenWindow(parts, exposure, lengths);
    });
  });
}

/** The origin's side of a window: it checks each access against the target's length. */
class OpenWindow implements Window {
  private readonly outstanding = new Map<Promise<unknown>, readonly number[]>();
  private closing: Promise<void> | undefined;

  constructor(
    private readonly parts: WindowParts,
    private readonly exposure: Exposure,
    private readonly lengths: readonly number[],
  ) {}

  put(data: unknown, given: unknown): Promise<void> {
    return this.#call(this.put, 'put', given, ['to', 'offset'], (options) => {
      const view = this.#viewOf(data);
      const to = this.#checkTarget('to', options.to);
      const offset = this.#checkOffset('offset', options.offset ?? 0, view, to);
      return {
        peers: [to],
        reads: [view],
        start: (orderings) => this.parts.access.put(this.exposure, to, offset, view, orderings),
      };
    });
  }

  get<X extends Data>(data: X, given: unknown): Promise<{ output: X; from: number }> {
    return this.#call(this.get, 'get', given, ['from', 'offset'], (options) => {
      const view = this.#viewOf(data);
      const from = this.#checkTarget('from', options.from);
      const offset = this.#checkOffset('offset', options.offset ?? 0, view, from);
      const start = (orderings: Orderings | undefined) =>
        this.parts.access.get(this.exposure, from, offset, view, orderings).then(() => ({ output: data, from }));
      return { peers: [from], writes: [view], start };
    });
  }

  putV(data: unknown, given: unknown): Promise<void> {
    return this.#call(this.putV, 'putV', given, ['sendCounts', 'remoteOffsets', 'rowLength'], (options) => {
      const { size } = this.parts.group;
      const [view, rowLength] = [this.#viewOf(data), checkRowLength(options.rowLength)];
      const counts = checkRows('sendCounts', options.sendCounts, size, rowLength);
      const offsets = checkRows('remoteOffsets', options.remoteOffsets, size, rowLength);
      checkLength('data', view, sum(counts), 'the sum of sendCounts');
      const blocks = packedParts(counts).map((block) => sliceOf(view, block));
      const targets = [...counts.keys()].filter((to) => counts[to] > 0);
      for (const to of targets) this.#checkOffset(`remoteOffsets[${to}]`, offsets[to], blocks[to], to);
      const start = async (orderings: Orderings | undefined) => {
        await Promise.all(
          targets.map((to) => this.parts.access.put(this.exposure, to, offsets[to], blocks[to], orderings)),
        );
      };
      return { peers: targets, reads: [view], start };
    });
  }

  signal(to: unknown, given?: unknown): Promise<void> {
    const { group, calls, signals } = this.parts;
    return this.#attempt(this.signal, 'signal', () => {
      const [target, limits] = [this.#checkTarget('to', to), readLimits(given)];
      if (group.goodbyes.has(target)) group.failForClosed(target, 'signal()');
      if (group.world.failure) return group.failed();
      const ticket = calls.recorder.begin(`signal() on a window, with rank ${target}`);
      const { id, landings } = this.exposure;
      const sending = group.isAborted(limits) ? never() : signals.send(id, target, landings.get(target));
      if (!sending) return calls.finish(ticket, undefined, 0);
      if (limits !== NO_LIMITS || group.journal)
        return calls.track(signalling(target), limits, quietly(sending), ticket);
      calls.recorder.end(ticket);
      return sending;
    });
  }

  wait(from: unknown, given?: unknown): Promise<void> {
    return this.#attempt(this.wait, 'wait', () =>
      this.parts.signals.wait(this.exposure, this.#checkTarget('from', from), readLimits(given)),
    );
  }

  flush(given?: unknown): Promise<void> {
    const { calls } = this.parts;
    return this.#attempt(this.flush, 'flush', () => {
      const wait = { text: () => 'flush()', peers: () => [...new Set([...this.outstanding.values()].flat())] };
      return calls.track(wait, readLimits(given), this.#flushed(), calls.recorder.begin(wait.text()));
    });
  }

  close(given?: unknown): Promise<void> {
    const { group, sequence, values, access, signals } = this.parts;
    group.sites?.enter(this.close);
    if (this.closing || group.closed) return this.closing ?? Promise.resolve();
    return sequence.attempt('closeWindow', () => {
      const descriptor = { call: 'closeWindow', label: `window of call ${this.exposure.id}` } as const;
      this.closing = sequence.run(descriptor, readLimits(given), async (turn) => {
        signals.cancelWaits(this.exposure);
        await this.#flushed();
        await values.execute(turn, checkFixed('barrier', undefined, undefined, group), true);
        access.conceal(this.exposure);
      });
      return this.closing;
    });
  }

  /** `callee` is the method that the program has called. */
  #attempt<T>(callee: unknown, name: string, call: () => Promise<T>): Promise<T> {
    const { group } = this.parts;
    group.sites?.enter(callee);
    return group.attempt(name, () => {
      if (this.closing) throw new CclError('CLOSED', 'this window has been closed');
      return call();
    });
  }

  #call<T>(callee: unknown, name: string, given: unknown, own: string[], check: (options: Unchecked) => Access<T>) {
    const { group, calls } = this.parts;
    return this.#attempt(callee, name, () => {
      const options = readOptions(given, limitsAnd('dtype', ...own));
      if (options.dtype !== undefined) viewOf('the window', this.exposure.view.data, options.dtype);
      const limits = checkLimits(options);
      const { peers, reads = [], writes = [], start } = check(options);
      for (const peer of peers) if (group.goodbyes.has(peer)) group.failForClosed(peer, `${name}()`);
      if (group.world.failure) return group.failed();
      const text = `${name}() on a window, with ${ranksText(peers)}`;
      const issue = () => {
        const ticket = calls.recorder.begin(text);
        const wait = { text: () => text, peers: () => peers };
        // An access never resolves early, since a signal or a flush after it promises that it has finished.
        const ordered = calls.order({ ...limits, settle: undefined }, wait);
        // A call whose signal has already fired must not touch its buffers.
        const body = group.isAborted(limits) ? never<T>() : start(ordered.orderings);
        this.outstanding.set(body, peers);
        const settled = body.finally(() => this.outstanding.delete(body));
        return calls.track(wait, ordered, settled, ticket);
      };
      return group.hold(() => ({ reads, writes }), issue);
    });
  }

  async #flushed(): Promise<void> {
    await Promise.all(this.outstanding.keys());
  }

  #viewOf(data: unknown): View {
    return viewOf('data', data, this.exposure.view.dtype);
  }

  #checkTarget(name: string, rank: unknown): number {
    return checkRank(name, rank, this.parts.group.size);
  }

  #checkOffset(name: string, offset: unknown, { length }: View, rank: number): number {
    const room = this.lengths[rank];
    checkInteger(`the length of data, for rank ${rank}'s window,`, length, 0, room);
    return checkInteger(
      `${name}, for ${length} elements in rank ${rank}'s window of ${room},`,
      offset,
      0,
      room - length,
    );
  }
}
