import type { CallOutcome } from '../call/call-promise.js';
import { CclError, groupBy, ranksText } from '../errors.js';

const errors: ErrorConstructor & {
  stackTraceLimit?: number | undefined;
  captureStackTrace?(target: object, callee: unknown): void;
} = Error;

/** How many places one message names. */
const SITES_SHOWN = 8;

const PLACE = /(?:\(|at (?:async )?|@)(?:file:\/\/)?((?:[a-z]+:|\/)[^(]*?:\d+:\d+)\)?$/im;

/** Where a program called a function. It is put into words only if an error needs it. */
export class CallSite {
  declare private readonly stack: unknown;

  /** `callee` must be running. Each frame that is kept costs about a microsecond. */
  constructor(callee: unknown, frames = 1) {
    const { stackTraceLimit } = errors;
    errors.stackTraceLimit = frames;
    errors.captureStackTrace?.(this, callee);
    errors.stackTraceLimit = stackTraceLimit;
  }

  /** Where a program is awaiting a call, if it is. Finding that out later costs the call nothing. */
  static ofAwait(outcome: CallOutcome<unknown>): Promise<string | undefined> {
    return outcome.behindAwait(function look() {
      const frames = String(new CallSite(look, 8).stack).split('\n');
      const frame = frames.find((line) => line.includes('at async ') && PLACE.test(line));
      // A program that returns a call's promise leaves the awaiting to `run`.
      return frame?.includes('runRank') ? undefined : PLACE.exec(frame ?? '')?.[1];
    });
  }

  /** Such as `/app/train.js:12:9`, if the runtime says. */
  get place(): string | undefined {
    return PLACE.exec(String(this.stack))?.[1];
  }

  /** The same, after ` at `. */
  describe(): string {
    const { place } = this;
    return place ? ` at ${place}` : '';
  }
}

/** By rank, where its program is, if that is known. */
export type Sites = ReadonlyMap<number, string | undefined>;

/** The lines that end a message, which say where the programs of some ranks are. */
export function sitesText(sites: Sites): string {
  const known = [...sites.keys()].filter((rank) => sites.get(rank)).sort((a, b) => a - b);
  const groups = [...groupBy(known, (rank) => sites.get(rank))].slice(0, SITES_SHOWN);
  return groups.map(([site, ranks]) => `\n  ${ranksText(ranks)} at ${site}`).join('');
}

/** Whether an error is of a kind that the program's own lines help to explain. */
export const wantsSite = ({ code }: Pick<CclError, 'code'>): boolean => code === 'MISMATCH' || code === 'TIMEOUT';

/** The same error, with the place of this rank's call unless it names that line already. */
export function withSite(error: CclError, site: string | undefined): CclError {
  const line = site && /[^/\\]*:\d+:(?=\d+$)/.exec(site)?.[0];
  if (!line || !wantsSite(error) || error.message.includes(line)) return error;
  return new CclError(error.code, `${error.message}\n  this call at ${site}`, error);
}
