import type { Footprint } from '../backend/inspector.js';
import { checkFixed } from '../call/fixed.js';
import {
  type Counts,
  checkLimits,
  type Limits,
  limitsAnd,
  type RowOption,
  readLimits,
  readOptions,
  type Unchecked,
} from '../call/options.js';
import { checkLength, checkRowLength, checkRows, sum } from '../call/request.js';
import { checkInteger, checkRank } from '../call/scalars.js';
import { sliceOf, type View, viewOf } from '../call/view.js';
import type { Data } from '../data/buffer.js';
import { CclError, ranksText } from '../errors.js';
import { packedParts } from '../plan/blocks.js';
import { announceMethods } from './announce.js';
import type { Group } from './group.js';
import type { Exposure, RemoteAccess } from './remote-access.js';
import type { Sequence } from './sequence.js';
import type { Values } from './values.js';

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
  signal(to: number): Promise<void>;
  /** Takes one signal from rank `from`. */
  wait(from: number, limits?: Limits): Promise<void>;
  /** Resolves once all of this rank's earlier puts and gets have. */
  flush(limits?: Limits): Promise<void>;
  /** Collective. Cancels this rank's waits, and resolves once no rank can reach the buffer any more. */
  close(limits?: Limits): Promise<void>;
}

export interface WindowParts {
  readonly group: Group;
  readonly sequence: Sequence;
  readonly values: Values;
  readonly access: RemoteAccess;
}

/** An access that has been checked. */
interface Access<T> extends Partial<Footprint> {
  /** The ranks that it needs. */
  readonly peers: readonly number[];
  start(): Promise<T>;
}

export function openWindow(parts: WindowParts, buffer: unknown, given: unknown): Promise<Window> {
  const { group, sequence, values, access } = parts;
  return sequence.attempt('window', () => {
    const options = readOptions(given, limitsAnd('dtype'));
    const view = viewOf('buffer', buffer, options.dtype);
    const descriptor = { call: 'window', dtype: view.dtype } as const;
    return sequence.startStaged(descriptor, checkLimits(options), async (turn) => {
      // Exposed first, since a rank that finishes sooner may put at once.
      const exposure = access.expose(turn.call, view);
      const { direct } = exposure;
      const cards = await values.gatherNumbers(turn, descriptor, [view.length, ...(direct?.card ?? [])], !direct);
      if (direct) {
        direct.connect(cards.map((card) => card.slice(1)));
        await values.execute(turn, descriptor, checkFixed('barrier', undefined, undefined, group), true);
      }
      const lengths = cards.map(([length]) => length);
      return new (group.endpoint.inspector ? InspectedWindow : OpenWindow)(parts, exposure, lengths);
    });
  });
}

/** The origin's side of a window: it checks each access against the target's length. */
class OpenWindow implements Window {
  private readonly outstanding = new Map<Promise<unknown>, readonly number[]>();
  private closing: Promise<void> | undefined;

  constructor(
    readonly parts: WindowParts,
    private readonly exposure: Exposure,
    private readonly lengths: readonly number[],
  ) {}

  put(data: unknown, given: unknown): Promise<void> {
    return this.#call('put', given, ['to', 'offset'], (options) => {
      const view = this.#viewOf(data);
      const to = this.#checkTarget('to', options.to);
      const offset = this.#checkOffset('offset', options.offset ?? 0, view, to);
      return { peers: [to], reads: [view], start: () => this.parts.access.put(this.exposure, to, offset, view) };
    });
  }

  get<X extends Data>(data: X, given: unknown): Promise<{ output: X; from: number }> {
    return this.#call('get', given, ['from', 'offset'], (options) => {
      const view = this.#viewOf(data);
      const from = this.#checkTarget('from', options.from);
      const offset = this.#checkOffset('offset', options.offset ?? 0, view, from);
      const start = () => this.parts.access.get(this.exposure, from, offset, view).then(() => ({ output: data, from }));
      return { peers: [from], writes: [view], start };
    });
  }

  putV(data: unknown, given: unknown): Promise<void> {
    return this.#call('putV', given, ['sendCounts', 'remoteOffsets', 'rowLength'], (options) => {
      const { size } = this.parts.group;
      const [view, rowLength] = [this.#viewOf(data), checkRowLength(options)];
      const counts = checkRows('sendCounts', options.sendCounts, size, rowLength);
      const offsets = checkRows('remoteOffsets', options.remoteOffsets, size, rowLength);
      checkLength('data', view, sum(counts), 'the sum of sendCounts');
      const blocks = packedParts(counts).map((block) => sliceOf(view, block));
      const targets = [...counts.keys()].filter((to) => counts[to] > 0);
      for (const to of targets) this.#checkOffset(`remoteOffsets[${to}]`, offsets[to], blocks[to], to);
      const put = (to: number) => this.parts.access.put(this.exposure, to, offsets[to], blocks[to]);
      return { peers: targets, reads: [view], start: () => Promise.all(targets.map(put)).then(() => {}) };
    });
  }

  signal(to: unknown): Promise<void> {
    return this.#call('signal', undefined, [], () => {
      const target = this.#checkTarget('to', to);
      return { peers: [target], start: () => this.parts.access.signal(this.exposure, target) };
    });
  }

  wait(from: unknown, given?: unknown): Promise<void> {
    const { group, access } = this.parts;
    return group.attempt('wait', () => {
      this.#checkOpen();
      const [origin, limits] = [this.#checkTarget('from', from), readLimits(given)];
      return group.recorder.record(`wait(${origin}) on a window`, () => access.wait(this.exposure, origin, limits));
    });
  }

  flush(given?: unknown): Promise<void> {
    const { group } = this.parts;
    return group.attempt('flush', () => {
      this.#checkOpen();
      const wait = { text: () => 'flush()', peers: () => [...new Set([...this.outstanding.values()].flat())] };
      const limits = readLimits(given);
      return group.recorder.record(wait.text(), () => group.track(wait, limits, this.#flushed()));
    });
  }

  close(given?: unknown): Promise<void> {
    const { group, sequence, values, access } = this.parts;
    if (this.closing || group.closed) return this.closing ?? Promise.resolve();
    return sequence.attempt('closeWindow', () => {
      const descriptor = { call: 'closeWindow', label: `window of call ${this.exposure.id}` } as const;
      this.closing = sequence.startStaged(descriptor, readLimits(given), async (turn) => {
        access.cancelWaits(this.exposure);
        await this.#flushed();
        await values.execute(turn, descriptor, checkFixed('barrier', undefined, undefined, group), true);
        access.conceal(this.exposure);
      });
      return this.closing;
    });
  }

  #call<T>(name: string, given: unknown, own: string[], check: (options: Unchecked) => Access<T>): Promise<T> {
    const { group } = this.parts;
    return group.attempt(name, () => {
      this.#checkOpen();
      const options = readOptions(given, limitsAnd('dtype', ...own));
      if (options.dtype !== undefined) viewOf('the window', this.exposure.view.data, options.dtype);
      const limits = checkLimits(options);
      const { peers, reads = [], writes = [], start } = check(options);
      for (const peer of peers) if (group.goodbyes.has(peer)) group.failForClosed(peer, `${name}()`);
      if (group.world.failure) return group.failed();
      const text = `${name}() on a window, with ${ranksText(peers)}`;
      const issue = () => {
        group.follow(limits);
        const body = start();
        this.outstanding.set(body, peers);
        const settled = body.finally(() => this.outstanding.delete(body));
        return group.track({ text: () => text, peers: () => peers }, limits, settled);
      };
      return group.hold(
        () => ({ reads, writes }),
        () => group.recorder.record(text, issue),
      );
    });
  }

  async #flushed(): Promise<void> {
    await Promise.all(this.outstanding.keys());
  }

  #checkOpen(): void {
    if (this.closing) throw new CclError('CLOSED', 'this window has been closed');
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

class InspectedWindow extends OpenWindow {}
announceMethods(InspectedWindow, ({ parts }) => parts.group.endpoint.inspector);
