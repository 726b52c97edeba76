import type { TcpOptions } from '@ccl/tcp-backend';
import fc from 'fast-check';

/** `afterMs` counts from the fault before, or from when every rank is running. */
export type Fault =
  | { readonly kind: 'kill'; readonly rank: number; readonly afterMs: number }
  /** Without `forMs`, it lasts until the others have ended. */
  | { readonly kind: 'stop'; readonly rank: number; readonly afterMs: number; readonly forMs?: number | undefined }
  /** In place of its call at `step` of the first round, the rank makes another. */
  | { readonly kind: 'mismatch'; readonly rank: number; readonly step: number }
  /** A newcomer calls. Faults and reports number it after the first ranks, whatever world rank it gets. */
  | { readonly kind: 'join'; readonly afterMs: number }
  | { readonly kind: 'loss'; readonly percent: number }
  /** `'reset'` ends the connections between the two sides as a firewall might, and `'partition'` silences them. */
  | { readonly kind: 'partition' | 'reset'; readonly side: readonly number[]; readonly afterMs: number };

export interface Job {
  readonly seed: number;
  readonly ranks: number;
  readonly options: Pick<TcpOptions, 'engine' | 'transport' | 'tls'> | 'threads';
  /** Each rank's host, and then a newcomer's, if the job runs in network namespaces. A partition's `side` lists hosts. */
  readonly hosts?: readonly number[] | undefined;
  readonly faults: readonly Fault[];
  /** The deadline of each call. */
  readonly timeoutMs: number;
}

export const grows = ({ faults }: Job): boolean => faults.some(({ kind }) => kind === 'join');

/** What faults and reports call a world rank. */
export const numberOf = (job: Job, worldRank: number): number => Math.min(worldRank, job.ranks);

/** The random calls in each round. */
export const STEPS = 4;

/** Only silence needs a deadline to be noticed. In other jobs it is so far off that reaching it is a failure. */
const [SHORT_TIMEOUT_MS, LONG_TIMEOUT_MS] = [2500, 30_000];

const OPTIONS: Job['options'][] = [
  { engine: 'native', transport: 'auto' },
  { engine: 'native', transport: 'tcp' },
  { engine: 'portable' },
  { tls: true },
];

const PROCESS_MIXES: Fault['kind'][][] = [
  ['kill'],
  ['stop'],
  ['mismatch'],
  ['partition'],
  ['kill', 'kill'],
  ['loss'],
  ['kill', 'stop'],
  ['mismatch', 'kill'],
  ['loss', 'kill'],
  ['partition', 'kill'],
  ['reset'],
  ['reset', 'kill'],
  ['kill', 'join'],
  ['join', 'kill'],
  ['join', 'stop'],
  ['join', 'partition'],
  ['kill', 'join', 'kill'],
  ['loss', 'kill', 'join'],
];
const THREAD_MIXES: Fault['kind'][][] = [
  ['kill'],
  ['mismatch'],
  ['kill', 'kill'],
  ['mismatch', 'kill'],
  ['join', 'kill'],
  ['kill', 'join', 'kill'],
];

/** Job `seed` has the faults at that place in this list, so that any 24 in a row have them all. */
export const MIXES = [...PROCESS_MIXES, ...THREAD_MIXES];

function faultOf(kind: Fault['kind'], rank: number, hosts: number): fc.Arbitrary<Fault> {
  // Most come within a few milliseconds, so that a second fault meets the recovery from the first.
  const afterMs = fc.oneof(fc.nat(15), fc.nat(300));
  const forMs = fc.option(fc.nat(2 * SHORT_TIMEOUT_MS), { nil: undefined, freq: 2 });
  const side = fc.subarray([...new Array(hosts).keys()], { minLength: 1, maxLength: hosts - 1 });
  const details = {
    kill: { rank: fc.constant(rank), afterMs },
    stop: { rank: fc.constant(rank), afterMs, forMs },
    mismatch: { rank: fc.constant(rank), step: fc.nat(STEPS - 1) },
    join: { afterMs },
    loss: { percent: fc.integer({ min: 1, max: 5 }) },
    partition: { side, afterMs },
    reset: { side, afterMs },
  };
  return fc.record<object>(details[kind]).map((drawn) => ({ kind, ...drawn }) as Fault);
}

export function jobOf(seed: number): Job {
  let draws = 0;
  const draw = <T>(arbitrary: fc.Arbitrary<T>) =>
    fc.sample(arbitrary, { seed: Math.imul(seed * 16 + draws++, 0x9e3779b1), numRuns: 3, unbiased: true })[2];
  const kinds = MIXES[seed % MIXES.length];
  const ranks = draw(fc.integer({ min: kinds.length + 1, max: 8 }));
  const hosts = draw(fc.integer({ min: 2, max: Math.min(ranks, 4) }));
  const all = [...new Array(ranks).keys()];
  const victims = draw(fc.shuffledSubarray(all, { minLength: kinds.length }));
  const joinsAt = kinds.indexOf('join');
  if (joinsAt >= 0 && joinsAt < kinds.length - 1 && draw(fc.boolean())) victims[joinsAt + 1] = ranks;
  const placed = joinsAt >= 0 ? [...all, ranks] : all;
  return {
    seed,
    ranks,
    options: THREAD_MIXES.includes(kinds) ? 'threads' : draw(fc.constantFrom(...OPTIONS)),
    hosts: kinds.some((kind) => /loss|partition|reset/.test(kind)) ? placed.map((rank) => rank % hosts) : undefined,
    faults: kinds.map((kind, index) => draw(faultOf(kind, victims[index], hosts))),
    timeoutMs: kinds.some((kind) => /stop|partition|reset/.test(kind)) ? SHORT_TIMEOUT_MS : LONG_TIMEOUT_MS,
  };
}
