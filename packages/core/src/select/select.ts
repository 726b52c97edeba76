import type { Algorithm, Pattern } from '../algorithms/algorithm.js';
import { algorithmsFor } from '../algorithms/catalogue.js';
import type { Topology } from '../backend/endpoint.js';
import { isReduction } from '../call/fixed.js';

/** What selection may look at. Every rank of a call has the same facts, or the call is a mismatch. */
export interface Facts {
  readonly pattern: Pattern;
  /** The bytes of the whole buffer or, where each rank has a block, of one block. */
  readonly bytes: number;
  readonly size: number;
  readonly root: number;
  readonly topology: Topology;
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

type Rule = readonly [Algorithm, (facts: Facts, hostRun: number) => boolean];

const spansHosts = ({ size }: Facts, hostRun: number) => hostRun > 1 && hostRun < size;
const LARGE_ACROSS_HOSTS: Rule = ['hierarchical', (f, run) => spansHosts(f, run) && f.bytes >= 256 * KIB];

/** Over a network each message costs system calls, so even a few ranks gain by sending fewer, if they are small. */
const savesMessages = (f: Facts, mostBytes: number) =>
  !f.topology.sharedMemory && f.size > 3 && f.size <= 8 && f.bytes <= mostBytes;

/** What `'auto'` picks: the first rule that holds, and otherwise direct. */
const RULES: Record<Pattern, readonly Rule[]> = {
  allReduce: [
    LARGE_ACROSS_HOSTS,
    ['tree', (f) => f.size > 32 && f.bytes < f.size * KIB],
    ['butterfly', (f) => savesMessages(f, 64 * KIB) || (f.size > 8 && f.bytes <= 8 * KIB)],
  ],
  barrier: [
    ['tree', (f) => f.size > 32],
    ['butterfly', (f) => f.size > (f.topology.sharedMemory ? 8 : 3)],
  ],
  reduce: [['tree', (f) => f.size > 4]],
  broadcast: [
    ['ring', (f) => f.size > 2 && f.bytes >= f.size * 256 * KIB],
    ['tree', (f) => f.size > 3],
  ],
  allGather: [LARGE_ACROSS_HOSTS, ['butterfly', (f) => savesMessages(f, 4 * KIB) || (f.size > 8 && f.bytes <= KIB)]],
  reduceScatter: [
    LARGE_ACROSS_HOSTS,
    ['hierarchical', (f) => savesMessages(f, 4 * KIB)],
    ['butterfly', (f) => f.size > 8 && f.bytes <= KIB],
  ],
  gather: [],
  scatter: [['tree', (f) => savesMessages(f, 4 * KIB)]],
  allToAll: [['butterfly', (f) => f.size > 16 && f.bytes <= 256]],
};

/** Whether a direct all-reduce is better off giving each rank a part. */
function divides({ pattern, bytes, size, topology }: Facts): boolean {
  if (pattern !== 'allReduce') return false;
  // Two ranks send the same bytes either way, so the second round pays only where replies reuse the slots.
  return topology.sharedMemory ? bytes > 4 * KIB : size > 2 && bytes > 32 * KIB;
}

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
  return spansHosts(facts, hostRun) ? hostRun : 2 ** Math.round(Math.log2(facts.size) / 2);
}

function selectByCost(requested: Algorithm | 'auto', facts: Facts): Choice | undefined {
  const choices = choicesFor(requested, facts);
  if (choices.length === 1) return choices[0];
  const costs = choices.map((choice) => facts.topology.costOf?.(facts, choice) ?? NaN);
  return choices[costs.indexOf(Math.min(...costs))];
}

function selectByRules(requested: Algorithm | 'auto', facts: Facts): Choice {
  const hostRun = longestHostRun(facts.topology.hosts);
  const {
    pattern,
    bytes,
    size,
    topology: { tuned },
  } = facts;
  const measured =
    tuned?.size === size ? tuned.rules[pattern]?.find(({ upToBytes = Infinity }) => bytes <= upToBytes) : undefined;
  const picked = measured?.algorithm ?? RULES[pattern].find(([, holds]) => holds(facts, hostRun))?.[0] ?? 'direct';
  const algorithm = requested === 'auto' ? picked : requested;
  const divide =
    measured?.algorithm === 'direct' ? pattern === 'allReduce' && measured.divide === true : divides(facts);
  return { algorithm, divide, runLength: runLengthFor(facts, hostRun) };
}

export function select(requested: Algorithm | 'auto', facts: Facts): Choice {
  return (facts.topology.costOf && selectByCost(requested, facts)) ?? selectByRules(requested, facts);
}
