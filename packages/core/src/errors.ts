import { recogniseCopies } from './copies.js';

/** Every {@link ErrorCode}. The wire format stores a code as its index here, so new ones go at the end. */
export const ERROR_CODES = [
  'INVALID_ARGUMENT',
  'MISMATCH',
  'PEER_LOST',
  'TIMEOUT',
  'DEADLOCK',
  'ABORTED',
  'LIMIT',
  'PROTOCOL',
  'DEVICE',
  'RENDEZVOUS',
  'UNAVAILABLE',
  'CLOSED',
  'BUFFER_IN_USE',
] as const;

/** The kind of a {@link CclError}. */
export type ErrorCode = (typeof ERROR_CODES)[number];

/**
 * What every call rejects with.
 *
 * @example
 * ```ts
 * try {
 *   await comm.allReduce(gradient);
 * } catch (error) {
 *   if (error instanceof CclError && error.code === 'PEER_LOST') console.log('lost', error.ranks);
 * }
 * ```
 */
export class CclError extends Error {
  override readonly name = 'CclError';
  readonly code: ErrorCode;
  /** The ranks at fault, where known, as the communicator of the call numbers them. */
  readonly ranks: readonly number[];
  /** The ranks at fault as they were numbered at start-up, including any outside that communicator. */
  readonly worldRanks: readonly number[];

  constructor(
    code: ErrorCode,
    message: string,
    details: { ranks?: readonly number[]; worldRanks?: readonly number[]; cause?: unknown } = {},
  ) {
    super(printable(message), 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.ranks = details.ranks ?? [];
    this.worldRanks = details.worldRanks ?? this.ranks;
  }
}

recogniseCopies(CclError, 'CclError');

/** Control characters but the tab and the newline, and those that change the direction of text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot steer a terminal, whoever wrote it. */
export function printable(text: string): string {
  return String(text).replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Refuses an argument by saying what it must be and what it was. */
export function invalid(argument: string, allowed: string, actual: unknown): CclError {
  return new CclError('INVALID_ARGUMENT', `${argument} must be ${allowed}, not ${show(actual)}`);
}

/** The same error, with the name of the call that raised it in front. */
export function inCall(call: string, error: unknown): unknown {
  return error instanceof CclError ? new CclError(error.code, `${call}: ${error.message}`, error) : error;
}

/** What a thrown value or an abort reason says, short enough to be sent to every rank. */
export function reasonText(reason: unknown): string {
  const text = reason instanceof Error ? String(reason.message) : typeof reason === 'string' ? reason : show(reason);
  return shortened(text, 2000);
}

/** `rank 2`, or `ranks 0-3, 7`. */
export function ranksText(ranks: readonly number[]): string {
  const sorted = ranks.toSorted((a, b) => a - b);
  const runs: string[] = [];
  for (let first = 0, last = 0; first < sorted.length; first = ++last) {
    while (sorted[last + 1] === sorted[last] + 1) last++;
    runs.push(first === last ? `${sorted[first]}` : `${sorted[first]}-${sorted[last]}`);
  }
  return `${ranks.length === 1 ? 'rank' : 'ranks'} ${runs.join(', ')}`;
}

/** Sorts ranks by what is to be said of each, keeping their order. */
export function groupBy<K>(ranks: readonly number[], keyOf: (rank: number) => K): Map<K, number[]> {
  const groups = new Map<K, number[]>();
  for (const rank of ranks) {
    const key = keyOf(rank);
    if (!groups.get(key)?.push(rank)) groups.set(key, [rank]);
  }
  return groups;
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(shortened(value, 60));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an Array of length ${value.length}`;
  const name = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const length = ArrayBuffer.isView(value) && 'length' in value ? ` of length ${value.length}` : '';
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}${length}`;
}
