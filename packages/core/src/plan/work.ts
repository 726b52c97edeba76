import type { DType } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import type { ReduceOp } from '../data/reduction.js';
import type { ErrorCode } from '../errors.js';
import type { Pattern } from './pattern.js';
import type { Block, Plan } from './plan.js';

/** A communicator's members, as one of them sees them. */
export interface Route {
  readonly rank: number;
  /** Each member's rank at start-up, which is how an endpoint knows it. */
  readonly members: readonly number[];
  /** The number, below {@link MAX_CONTEXTS}, by which each member knows this communicator. */
  readonly contexts: readonly number[];
  /** The route of the communicator, made by `open` or `shrink`, that this one derives from. Those two have none. */
  readonly root?: Route | undefined;
  /** Set if the program has named the communicator, or one that it derives from. */
  readonly name?: string | undefined;
}

/** The name of a communicator that has been given none. */
export const WORLD = 'world';

/** How many communicators a rank may have at once. */
export const MAX_CONTEXTS = 1024;

/** A plan and its place. It holds no counts or dtypes, so one serves any number of calls. */
export interface Routine {
  readonly plan: Plan;
  /** Left out unless it is a collective whose sizes every rank knows. */
  readonly pattern?: Pattern | undefined;
  readonly route: Route;
  /** Work of one stream runs in the order in which it is started. Streams run side by side. */
  readonly stream: number;
  /** Whether every member of the route starts such work, as opposed to only some pairs. */
  readonly together: boolean;
}

/** A plan with all that it needs to run, except the buffers. */
export interface Work extends Routine {
  readonly blocks: readonly Block[];
  readonly dtype: DType;
  readonly outputDtype: DType;
  /** Left out when data is only moved. */
  readonly op?: ReduceOp | undefined;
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

/** What an endpoint has made of one call's `stream`. */
export interface Ordering {
  /** Called once the call has settled, and so starts no more work. */
  release(): void;
}

/**
 * One entry for each call that some work is part of, which is two for a send to the rank itself. That of a call with
 * no `stream` is undefined.
 */
export type Orderings = readonly (Ordering | undefined)[];

/** Starts work on its buffers. It returns undefined if that is done already. Cancelled work need never settle. */
export type Start = (call: number, orderings?: Orderings) => undefined | Promise<Fault | undefined>;

/** Gives work its buffers. The work may be given others too, and each pair may be started any number of times. */
export type Bound = (input: Memory, output: Memory) => Start;

/** The fault of a call whose buffer has lost its memory. */
export const DETACHED: Fault = { code: 'DEVICE', message: 'a buffer was transferred while a call had it' };
