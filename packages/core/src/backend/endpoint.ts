import type { Device } from '../data/buffer.js';
import type { DType, TypedArray } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import type { Span } from '../data/span.js';
import type { ErrorCode } from '../errors.js';
import type { Block } from '../plan/plan.js';
import type { Bound, Fault, Ordering, Route, Routine, Start, Work } from '../plan/work.js';
import type { Topology } from '../select/select.js';
import type { CallEvent } from './call-event.js';
import type { DirectWindow } from './direct-window.js';
import type { Door } from './door.js';
import type { EnvelopeLink } from './envelope.js';
import type { Fingerprint } from './fingerprint.js';
import type { Inspector } from './inspector.js';
import type { Replay } from './journal.js';
import type { Message } from './message.js';
import type { Station } from './station.js';

/** What carries a communicator's calls. */
export interface Info {
  readonly backend: string;
  readonly engine: string;
  /** The kinds of link between this rank and its peers. */
  readonly transports: readonly string[];
}

/** The limits that an endpoint gives its communicators. */
export interface Settings {
  /** The deadline of a call that gives none. */
  readonly timeoutMs: number;
  /** The most that a call allocates for a size that it learns from other ranks. */
  readonly maxMessageBytes: number;
}

/** Why a peer can no longer be counted on. */
export interface Loss extends Fault {
  /** Whether it is sure to have ended. If it may be running somewhere out of reach, `shrink` needs a majority. */
  readonly exited: boolean;
}

/** What ends every call of every rank. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  readonly worldRanks: readonly number[];
}

/** A pending call, in words, and the start-up ranks that it waits for. */
export interface Waiting {
  readonly text: string;
  readonly peers: readonly number[];
  /** Whether it is only waiting out a timer, after which it ends whatever the others do. */
  readonly endsItself: boolean;
  /** Whether the program is known not to be waiting for it yet. */
  readonly isIgnored?: boolean | undefined;
  /** What the endpoint's inspector was told of it. */
  readonly call: CallEvent | undefined;
}

/** The core's side of an endpoint. */
export interface Listener {
  /** Delivers what a peer posted. */
  message(from: number, message: Message): void;
  /** Every message that arrived from `peer` has been delivered. Only the first word about a peer counts. */
  lost(peer: number, loss: Loss): void;
  /** A data link has broken. Unless its peer turns out to have exited, that counts as out of reach. */
  severed(peer: number, fault: Fault): void;
  /** Ends every pending call, here and on the other ranks. */
  fail(failure: Failure): void;
  /** Ends every pending and later call of this rank, `agree` and `shrink` too, as the end of its process would. */
  crash(failure: Failure): void;
  /** Starts now the questions that pending calls would ask once they had waited a while. */
  hurry(): void;
  /** Resolves once every call that is pending now has ended. */
  settled(): Promise<unknown>;
  /** Runs `action` as soon as no call that is pending now, and no open window, needs any of this memory. */
  whenUnused(memory: Memory, action: () => void): void;
  /** Whether any call is pending. */
  isWaiting(): boolean;
  /** The pending calls. */
  waiting(): Waiting[];
}

/** Lets core look for envelopes and finished work by itself, which is far quicker than being woken. */
export interface Polling {
  /** The longest that a waiting call should poll before this rank sleeps. With 0 it only looks. */
  readonly longestSpinMs: number;
  /** `wake` is to be called from the event loop whenever there is something to poll and core may not be polling. */
  listen(wake: () => void): void;
  /**
   * Delivers one envelope or settles one piece of work, and waits up to `spinMs` for that. It gives `'busy'` if there
   * is nothing yet and another thread is at work, which polling would only hinder.
   */
  poll(spinMs: number): 'heard' | 'idle' | 'busy';
  /** Says that core has stopped polling. */
  rest(): void;
}

/** One rank, as a backend provides it: it carries messages and executes plans. */
export interface Endpoint<D extends Device = Device> {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number;
  readonly device: D;
  readonly info: Info;
  readonly topology: Topology;
  readonly settings: Settings;
  /** Whether a small send may finish before its receive is posted. */
  readonly eager: boolean;
  readonly inspector?: Inspector | undefined;
  readonly replay?: Replay | undefined;
  readonly station?: Station | undefined;
  /** Without it, `grow` never finds anyone to admit. */
  readonly door?: Door | undefined;
  /** How many ranks the job starts with, if the rest of `size` is room for newcomers. */
  readonly founders?: number | undefined;
  /** What programs call each start-up rank, where `grow` has numbered those anew. */
  readonly worldRanks?: readonly number[] | undefined;
  /** Without it, envelopes are posted like any other message. */
  readonly envelopes?: EnvelopeLink | undefined;
  readonly polling?: Polling | undefined;
  /** The time in milliseconds on the clock of `after`. The default is that of `afterRealTime`. */
  now?(): number;
  /** Called once, before anything else. */
  listen(listener: Listener): void;
  /** Delivers later, in order for each peer, and never behind tiles. `to` is never this rank. */
  post(to: number, message: Message): void;
  /** Readies work for running, as the TypeScript executor's `bind` does. */
  bind(work: Work): Bound;
  /** Opens a window's buffer to direct access. It gives undefined either on every member of the route or on none. */
  readonly expose?: ((buffer: Uint8Array, route: Route) => DirectWindow | undefined) | undefined;
  /** Makes work that starts from now on wait for what is on a caller's device stream. */
  follow?(stream: bigint): void;
  /**
   * In place of `follow`, notes what is on a caller's device stream, for one call's work to wait for. With `onEnqueued`
   * that work may settle once it is enqueued and the stream waits for it, having first passed on the promise of its end.
   */
  order?(stream: bigint, onEnqueued: ((end: Promise<Fault | undefined>) => void) | undefined): Ordering;
  /**
   * A quicker loop for reductions with `indices`. It gives the greatest value of `indexType` to each index whose own value
   * is neither NaN nor, bit for bit, the winner. A `bool` counts only as 0 or 1.
   */
  readonly markLosers?:
    | ((dtype: DType, own: TypedArray, winners: TypedArray, indexType: DType, indices: TypedArray) => void)
    | undefined;
  /** Says that `shrink` has made a communicator, before any of its work is bound. */
  regroup?(route: Route): void;
  /** Releases what `regroup` made, once every member has closed it. Its context is not used again until this resolves. */
  retire?(route: Route): Promise<void>;
  /**
   * Drops the tiles that the route's members have left in this rank's queues of a context, on which no work runs any
   * more. A tile must be in its queue before an envelope that was sent after it is delivered. Without this, the number
   * of a communicator that has failed is never used again.
   */
  discard?(context: number, route: Route): void;
  /** Drops all work, and resolves once its buffers are released. Work on new contexts may follow. */
  cancel(): Promise<void>;
  /** Starts a timer that keeps the process alive, and returns what stops it. `ms` is below 2^31. */
  after(ms: number, fire: () => void): () => void;
  /** Delivers what was posted and releases everything. Peers then see this rank as lost. */
  close(): Promise<void>;
}

/** What programs call a start-up rank. */
export const worldRankOf = ({ worldRanks }: Pick<Endpoint, 'worldRanks'>, rank: number): number =>
  worldRanks?.[rank] ?? rank;

/** The numbers that a call brings to a {@link Routine}. */
export interface Shape extends Pick<Work, 'dtype' | 'outputDtype' | 'op' | 'yields'> {
  /** It may end after the last block that the plan uses. */
  readonly blocks: readonly Block[];
  readonly fingerprint: Fingerprint;
}

/** Gives a shape its buffers. It throws `INVALID_ARGUMENT` if they are of another device. */
export type Shaped = (input: Span, output: Span) => Start;

/** A routine that is ready to run. Giving it a new shape is to cost next to nothing. */
export type Compiled = (shape: Shape) => Shaped;

/** An endpoint that readies each plan once, whatever the counts, in place of binding it for each new count. */
export interface CompilingEndpoint<D extends Device = Device> extends Omit<Endpoint<D>, 'bind'> {
  compile(routine: Routine): Compiled;
}
