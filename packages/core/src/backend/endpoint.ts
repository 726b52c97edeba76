import type { Pattern } from '../algorithms/algorithm.js';
import type { Communicator } from '../communicator/communicator.js';
import type { Device } from '../data/buffer.js';
import type { DType } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import type { ReduceOp } from '../data/reduction.js';
import type { ErrorCode } from '../errors.js';
import type { Block, Plan } from '../plan/plan.js';
import type { CallEvent } from '../record/channels.js';
import type { Choice, Facts, TunedRules } from '../select/select.js';
import type { DirectWindow } from './direct-window.js';
import type { Inspector } from './inspector.js';
import type { Message } from './message.js';

/** Where ranks live. Pass one to `run`. */
export interface Backend<D extends Device = Device> {
  /** Starts the ranks that live in this process and gives their communicators in rank order. */
  open(): Promise<Communicator<D>[]>;
}

/** What carries a communicator's calls. */
export interface Info {
  readonly backend: string;
  readonly engine: string;
  /** The kinds of link between this rank and its peers. */
  readonly transports: readonly string[];
}

/** What every rank knows alike about where the ranks are. */
export interface Topology {
  /** For each rank, a number that ranks on the same host share. */
  readonly hosts: readonly number[];
  /** Whether every link is shared memory. */
  readonly sharedMemory: boolean;
  /** What has been measured to be best for a communicator of this many ranks. */
  readonly tuned?: { readonly size: number; readonly rules: TunedRules } | undefined;
  /** How long a call would take, in any unit. With it, `'auto'` picks the quickest choice in place of following rules. */
  costOf?(facts: Facts, choice: Choice): number | undefined;
}

/** The limits that an endpoint gives its communicators. */
export interface Settings {
  /** The deadline of a call that gives none. */
  readonly timeoutMs: number;
  /** The most that a call allocates for a size that it learns from other ranks. */
  readonly maxMessageBytes: number;
}

/** A communicator's members, as one of them sees them. */
export interface Route {
  readonly rank: number;
  /** Each member's rank at start-up, which is how an endpoint knows it. */
  readonly members: readonly number[];
  /** The number, below {@link MAX_CONTEXTS}, by which each member knows this communicator. */
  readonly contexts: readonly number[];
  /** The route of the communicator, made by `open` or `shrink`, that this one derives from. Those two have none. */
  readonly root?: Route | undefined;
}

/** How many communicators a rank may have, counting those that have failed. */
export const MAX_CONTEXTS = 1024;

/** A plan with all that it needs to run, except the buffers. */
export interface Work {
  readonly plan: Plan;
  /** Left out unless it is a collective whose sizes every rank knows. */
  readonly pattern?: Pattern | undefined;
  readonly blocks: readonly Block[];
  readonly dtype: DType;
  readonly outputDtype: DType;
  /** Left out when data is only moved. */
  readonly op?: ReduceOp | undefined;
  readonly route: Route;
  /** Work of one stream runs in the order in which it is started. Streams run side by side. */
  readonly stream: number;
  /** Whether every member of the route starts such work, as opposed to only some pairs. */
  readonly together: boolean;
  /** Set if its peer may first need this rank to answer a message, so that it must not keep the thread waiting. */
  readonly yields?: boolean | undefined;
  /** Travels with every tile, beside the low 32 bits of the call's number. The receiver's must be equal. */
  readonly fingerprint: bigint;
}

/** Why work stopped. After one fault an endpoint runs nothing more until it is cancelled. */
export interface Fault {
  readonly code: ErrorCode;
  readonly message: string;
  /** The start-up rank at the other end, if a link is at fault. */
  readonly peer?: number | undefined;
  /** With `MISMATCH`, the call number that the stray tile carried. */
  readonly call?: number | undefined;
}

/** Why a peer can no longer be counted on. */
export interface Loss extends Fault {
  /** Whether it is sure to have ended. If it may be running somewhere out of reach, `shrink` needs a majority. */
  readonly exited: boolean;
}

/** Starts work on its buffers. It returns undefined if that is done already. Cancelled work need never settle. */
export type Start = (call: number) => undefined | Promise<Fault | undefined>;

/** Gives work its buffers. The work may be given others too, and each pair may be started any number of times. */
export type Bound = (input: Memory, output: Memory) => Start;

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
  /** Whether any call is pending. */
  isWaiting(): boolean;
  /** The pending calls. */
  waiting(): Waiting[];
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
  /** Says that `shrink` has made a communicator, before any of its work is bound. */
  regroup?(route: Route): void;
  /** Drops all work, and resolves once its buffers are released. Work on new contexts may follow. */
  cancel(): Promise<void>;
  /** Starts a timer that keeps the process alive, and returns what stops it. `ms` is below 2^31. */
  after(ms: number, fire: () => void): () => void;
  /** Delivers what was posted and releases everything. Peers then see this rank as lost. */
  close(): Promise<void>;
}
