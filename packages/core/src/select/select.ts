import type { Algorithm } from '../algorithms/algorithm.js';
import { algorithmsFor } from '../algorithms/catalogue.js';
import type { DType } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';
import { isReduction, type Pattern } from '../plan/pattern.js';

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

/** What selection may look at. Every rank of a call has the same facts, or the call is a mismatch. */
export interface Facts {
  readonly pattern: Pattern;
  /** The bytes of the whole buffer or, where each rank has a block, of one block. */
  readonly bytes: number;
  readonly size: number;
  readonly root: number;
  readonly topology: Topology;
  /** For `costOf`, since the partial sums of a small float are wider than its elements. */
  readonly dtype?: DType | undefined;
  readonly op?: ReduceOp | undefined;
}

export interface Choice {
  readonly algorithm: Algorithm;
  readonly divide: boolean;
  readonly runLength: number;
}

/** A measured choice, for calls whose `bytes` are at most `upToBytes`. */
export interface TunedRule {
  readonly upToBytes?: number | undefined;
  readonly algorithm: Algorithm;
  /** Whether a direct all-reduce gives each rank a part. */
  readonly divide?: boolean | undefined;
}

export type TunedRules = Readonly<Partial<Record<Pattern, readonly TunedRule[]>>>;

/** The algorithms that `'auto'` may pick. The ring has its own order, so it is one only where nothing is combined. */
export function eligibleAlgorithms(pattern: Pattern): Algorithm[] {
  return algorithmsFor(pattern).filter((algorithm) => algorithm !== 'ring' || !isReduction(pattern));
}

const KIB = 1024;

/** The sizes of call from `least` to `most` bytes. */
export type Sizes = readonly [least: number, most: number];

/** An algorithm, and the sizes at which it suits a job, if any. */
type Rule = readonly [Algorithm, (job: Omit<Facts, 'bytes'>, hostRun: number) => Sizes | false];

const upTo = (most: number): Sizes => [0, most];
const atLeast = (least: number): Sizes => [least, Infinity];
const ALWAYS = atLeast(0);
const holds = (sizes: Sizes | false, bytes: number) => sizes && sizes[0] <= bytes && bytes <= sizes[1];

const spansHosts = (size: number, hostRun: number) => hostRun > 1 && hostRun < size;
const LARGE_ACROSS_HOSTS: Rule = ['hierarchical', ({ size }, run) => spansHosts(size, run) && atLeast(256 * KIB)];

/** Over a network each message costs system calls, so even a few ranks gain by sending fewer, if they are small. */
const savingMessages = (algorithm: Algorithm, mostBytes: number): Rule => [
  algorithm,
  ({ size, topology }) => !topology.sharedMemory && size > 3 && size <= 8 && upTo(mostBytes),
];

/** What `'auto'` picks: the first rule that holds, and otherwise direct. */
const RULES: Record<Pattern, readonly Rule[]> = {
  allReduce: [
    LARGE_ACROSS_HOSTS,
    ['tree', ({ size }) => size > 32 && upTo(size * KIB - 1)],
    savingMessages('butterfly', 64 * KIB),
    ['butterfly', ({ size }) => size > 8 && upTo(8 * KIB)],
  ],
  barrier: [
    ['tree', ({ size }) => size > 32 && ALWAYS],
    ['butterfly', ({ size, topology }) => size > (topology.sharedMemory ? 8 : 3) && ALWAYS],
  ],
  reduce: [['tree', ({ size }) => size > 4 && ALWAYS]],
  broadcast: [
    ['ring', ({ size }) => size > 2 && atLeast(size * 256 * KIB)],
    ['tree', ({ size }) => size > 3 && ALWAYS],
  ],
  allGather: [
    LARGE_ACROSS_HOSTS,
    savingMessages('butterfly', 4 * KIB),
    ['butterfly', ({ size }) => size > 8 && upTo(KIB)],
  ],
  reduceScatter: [
    LARGE_ACROSS_HOSTS,
    savingMessages('hierarchical', 4 * KIB),
    ['butterfly', ({ size }) => size > 8 && upTo(KIB)],
  ],
  gather: [],
  scatter: [savingMessages('tree', 4 * KIB)],
  allToAll: [['butterfly', ({ size }) => size > 16 && upTo(256)]],
  scan: [['butterfly', ({ size }) => size > 3 && ALWAYS]],
};

/** The sizes at which a direct all-reduce is better off giving each rank a part. */
function dividedSizes({ pattern, size, topology }: Facts): Sizes | false {
  if (pattern !== 'allReduce') return false;
  if (size > 2) return atLeast((topology.sharedMemory ? 4 : 32) * KIB + 1);
  // Two ranks send the same bytes either way. The second round only saves each a pass over half of its buffer.
  return topology.sharedMemory && atLeast(32 * KIB + 1);
}

const tunedRulesFor = ({ pattern, size, topology: { tuned } }: Facts) =>
  (tuned?.size === size && tuned.rules[pattern]) || [];

/** The largest power of two whose aligned runs of ranks each stay on one host. */
function longestHostRun(hosts: readonly number[]): number {
  let length = 1;
  const fits = (run: number) => hosts.every((host, rank) => host === hosts[rank - (rank % run)]);
  while (length < hosts.length && fits(2 * length)) length *= 2;
  return length;
}

/** The ways to carry out a call as requested. */
function choicesFor(requested: Algorithm | 'auto', facts: Facts): Choice[] {
  const { pattern } = facts;
  const runLength = runLengthFor(facts, longestHostRun(facts.topology.hosts));
  return (
    requested === 'auto'
      ? eligibleAlgorithms(pattern)
      : algorithmsFor(pattern).filter((algorithm) => algorithm === requested)
  ).flatMap((algorithm) => {
    const divisions = algorithm === 'direct' && pattern === 'allReduce' ? [false, true] : [false];
    return divisions.map((divide) => ({ algorithm, divide, runLength }));
  });
}

/** With no hosts to follow, runs of about √N give the fewest neighbours. */
function runLengthFor(facts: Facts, hostRun: number): number {
  return spansHosts(facts.size, hostRun) ? hostRun : 2 ** Math.round(Math.log2(facts.size) / 2);
}

function selectByCost(requested: Algorithm | 'auto', facts: Facts): Choice | undefined {
  const choices = choicesFor(requested, facts);
  if (choices.length === 1) return choices[0];
  const costs = choices.map((choice) => facts.topology.costOf?.(facts, choice) ?? NaN);
  return choices[costs.indexOf(Math.min(...costs))];
}

function selectByRules(requested: Algorithm | 'auto', facts: Facts): Choice {
  const hostRun = longestHostRun(facts.topology.hosts);
  const { pattern, bytes } = facts;
  const measured = tunedRulesFor(facts).find(({ upToBytes = Infinity }) => bytes <= upToBytes);
  const ruled = RULES[pattern].find(([, sizesOf]) => holds(sizesOf(facts, hostRun), bytes))?.[0];
  const algorithm = requested === 'auto' ? (measured?.algorithm ?? ruled ?? 'direct') : requested;
  const divide =
    measured?.algorithm === 'direct'
      ? pattern === 'allReduce' && measured.divide === true
      : holds(dividedSizes(facts), bytes);
  return { algorithm, divide, runLength: runLengthFor(facts, hostRun) };
}

export function select(requested: Algorithm | 'auto', facts: Facts): Choice {
  return (facts.topology.costOf && selectByCost(requested, facts)) ?? selectByRules(requested, facts);
}

/** The sizes around that of a call at which {@link select} is sure to choose as it does for the call. */
export function sizesAlike(facts: Facts): Sizes {
  const { pattern, bytes, topology } = facts;
  if (topology.costOf) return [bytes, bytes];
  const hostRun = longestHostRun(topology.hosts);
  const steps = [
    ...RULES[pattern].map(([, sizesOf]) => sizesOf(facts, hostRun)),
    ...tunedRulesFor(facts).map(({ upToBytes = Infinity }) => upTo(upToBytes)),
    dividedSizes(facts),
  ].flatMap((sizes) => (sizes ? [sizes[0], sizes[1] + 1] : []));
  return [Math.max(0, ...steps.filter((step) => step <= bytes)), Math.min(...steps.filter((step) => step > bytes)) - 1];
}
