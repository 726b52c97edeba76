import { type Backend, CclError, type Communicator, type ErrorCode, run, runSettled } from '@ccl/core';

/** What a case knows of the backend under test. */
export interface Subject {
  /** Each `open` gives a new job. If its ranks are processes, each runs the same cases in the same order. */
  readonly backend: Backend;
  /** The size of that job. */
  readonly ranks: number;
  readonly seed: number;
  /** How many random calls each property makes. */
  readonly runs: number;
  /** Whether every send waits for its receive and a standstill is `DEADLOCK`, as on the simulator. */
  readonly detectsDeadlock: boolean;
}

export interface Case {
  readonly name: string;
  readonly minRanks?: number;
  run(subject: Subject): Promise<unknown>;
}

/** A case that is one program, which throws on any rank that sees something wrong. */
export function onEveryRank(
  name: string,
  minRanks: number,
  program: (comm: Communicator, subject: Subject) => Promise<unknown>,
): Case {
  return { name, minRanks, run: (subject) => run(subject.backend, (comm) => program(comm, subject)) };
}

const DEATH = new Error('out of cheese');

/** Ends a rank of {@link withDeaths} as a crash would. */
export function die(): never {
  throw DEATH;
}

/** Like {@link onEveryRank}, for a program in which some ranks {@link die}. */
export function withDeaths(name: string, minRanks: number, program: (comm: Communicator) => Promise<unknown>): Case {
  return {
    name,
    minRanks,
    async run({ backend }) {
      for (const outcome of await runSettled(backend, program))
        if (outcome.status === 'rejected' && outcome.reason !== DEATH) throw outcome.reason;
    },
  };
}

export const eachRank = <T>(comm: { size: number }, value: (rank: number) => T): T[] =>
  Array.from({ length: comm.size }, (_, rank) => value(rank));
export const next = ({ rank, size }: Communicator) => (rank + 1) % size;
export const previous = ({ rank, size }: Communicator) => (rank + size - 1) % size;
export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Integers that differ by position and by `salt`. */
export function ramp(length: number, salt: number): Int32Array {
  const values = new Int32Array(length);
  for (let index = 0; index < length; index++) values[index] = 31 * index + salt;
  return values;
}

/** A length of more tiles than any queue holds, so that a failure leaves some behind. */
export const LONG = 700_001;

/** Lengths that go in a message, in one tile, and in many. */
export const LENGTHS = [1, 5000, LONG];

function textOf(value: unknown): string | undefined {
  return JSON.stringify(value, (_, item: unknown) => {
    if (ArrayBuffer.isView(item)) return Array.from(item as Uint8Array);
    if (typeof item === 'object' && item !== null && !Array.isArray(item))
      return Object.fromEntries(Object.entries(item).sort());
    return typeof item === 'bigint' || (typeof item === 'number' && !Number.isFinite(item)) ? `${item}` : item;
  });
}

/** Compares plain data. A typed array equals the list of its values. */
export function expectEqual(what: string, actual: unknown, expected: unknown): void {
  const isLong = actual instanceof Int32Array && expected instanceof Int32Array && actual.length === expected.length;
  if (isLong && actual.every((value, index) => value === expected[index])) return;
  const [have, want] = [textOf(actual), textOf(expected)];
  if (have !== want) throw new Error(`${what} is ${have?.slice(0, 300)}, not ${want?.slice(0, 300)}`);
}

export async function expectError(
  call: Promise<unknown>,
  code: ErrorCode,
  ranks?: readonly number[],
  message?: RegExp,
): Promise<void> {
  const error = await call.then(
    () => undefined,
    (reason: unknown) => reason,
  );
  if (!(error instanceof CclError) || error.code !== code)
    throw new Error(`expected ${code}, and got ${error ?? 'a result'}`, { cause: error });
  if (ranks) expectEqual(`the ranks of "${error.message}"`, error.ranks, ranks);
  if (message && !message.test(error.message)) throw new Error(`"${error.message}" does not match ${message}`);
}

/** A barrier that is sure to have finished on every rank, so that a failure that follows cannot overtake it. */
export async function lineUp(comm: Communicator): Promise<void> {
  await comm.barrier();
  await pause(50);
}
