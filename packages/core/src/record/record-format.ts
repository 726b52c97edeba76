// A rank's record is one file: a line of JSON, a slate of its last calls, and a line of JSON for each decision.
// docs/wire.md describes it.

import type { Failure } from '../backend/endpoint.js';
import type { Precedents, Ruling, Taken } from '../backend/journal.js';
import type { Topology } from '../select/select.js';

export const RECORD_FORMAT = 'ccl record';
export const RECORDED_CALLS = 256;

/** The name of a world rank's file. `opening` counts the jobs that its process has opened, from 1. */
export const recordName = (rank: number, opening: number): string =>
  `rank-${rank}${opening > 1 ? `.${opening}` : ''}.record`;

export const isRecordName = (name: string): boolean => /^rank-[\d.]+\.record$/.test(name);

export const hashWith = (hash: number, print: number): number => (Math.imul(hash, 0x9e3779b1) + print) | 0;

/** A rank's place in the communicator that a job starts with or grows to, and all that decides its plans and sends there. */
export interface Placing {
  readonly job: string;
  readonly rank: number;
  readonly size: number;
  /** It is given if `grow` has made the communicator. */
  readonly worldRanks?: readonly number[] | undefined;
  readonly localRank: number;
  readonly topology: Omit<Topology, 'costOf'>;
  readonly eagerBytes: number;
  readonly maxMessageBytes: number;
}

/** The first line. */
export interface RecordHead extends Placing {
  readonly format: typeof RECORD_FORMAT;
  readonly version: 1;
  readonly opening: number;
}

/** The fields of each kind of decision. A `call` is numbered among all its rank's, from 0. */
export interface Decisions {
  /** The program was next told of this call. Without such a line, that is the call after the last that it was told of. */
  tell: { readonly call: number };
  /** The same, for a call that failed. Without an `error`, it had the last one. */
  reject: { readonly call: number; readonly error?: (Failure & { readonly ranks: readonly number[] }) | undefined };
  /** The rank's latest world failed. The culprits are named as programs know them. */
  failure: Failure;
  ruling: Ruling & { readonly call: number };
  /** This call of `grow` admitted newcomers. */
  growth: Placing & { readonly call: number };
  /** What a receive took, by its place in its call. */
  choice: { readonly call: number; readonly index: number; readonly took: Taken | 'none' };
  /** An access to one of the rank's windows overlapped those of other origins, which went first. */
  access: { readonly window: number; readonly origin: number; readonly access: number; readonly after: Precedents };
  /** The rank had served this many accesses when it closed a communicator. */
  served: { readonly accesses: number };
  /** The rank closed or, with a `status`, its process exited. A rank that is killed has no such line. */
  end: { readonly status?: number | undefined };
}

export type DecisionBody = { [K in keyof Decisions]: { readonly kind: K } & Decisions[K] }[keyof Decisions];

/** It was made once the rank had issued `issued` calls, whose hash is `hash`, and been told of `told`. */
export type Decision = DecisionBody & { readonly issued: number; readonly told: number; readonly hash: number };
