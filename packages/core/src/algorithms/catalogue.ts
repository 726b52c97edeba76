import { cached } from '../cached.js';
import { withNeighbourCheck } from '../plan/neighbours.js';
import { PATTERNS, type Pattern } from '../plan/pattern.js';
import type { Plan } from '../plan/plan.js';
import { ALGORITHMS, type Algorithm, type Planners, type Position } from './algorithm.js';
import { butterfly } from './butterfly.js';
import { direct } from './direct.js';
import { hierarchical } from './hierarchical.js';
import { ring } from './ring.js';
import { tree } from './tree.js';

const PLANNERS: Record<Algorithm, Planners> = { direct, ring, tree, butterfly, hierarchical };

const SUPPORTED = new Map(PATTERNS.map((pattern) => [pattern, ALGORITHMS.filter((name) => pattern in PLANNERS[name])]));

/** The algorithms that can carry out a pattern. */
export function algorithmsFor(pattern: Pattern): readonly Algorithm[] {
  return SUPPORTED.get(pattern) ?? [];
}

type Plans = readonly [plan: Plan, repeat?: Plan];

/** A large simulated job has many small communicators that are alike, and runs far quicker if they share their plans. */
const shared = new Map<string, Plans>();
const MOST_SHARING_RANKS = 16;

/** One rank's plan and, if a call that repeats the one before can do with less, the plan for that. */
export function plansFor(pattern: Pattern, algorithm: Algorithm, at: Position): Plans {
  if (at.size > MOST_SHARING_RANKS) return newPlans(pattern, algorithm, at);
  const key = [pattern, algorithm, at.rank, at.size, at.root, at.divide, at.runLength, at.variant].join();
  return cached(shared, key, () => newPlans(pattern, algorithm, at));
}

function newPlans(pattern: Pattern, algorithm: Algorithm, at: Position): Plans {
  const planner = PLANNERS[algorithm][pattern];
  if (!planner) throw new Error(`${algorithm} has no plan for ${pattern}`);
  // A rank that is alone only copies or finishes its own data, which is what the direct plans come to.
  if (at.size === 1) return [{ ...(direct[pattern] ?? planner)(at), rounds: 0 }];
  const bare = planner(at);
  const checked = withNeighbourCheck(bare, at.rank, at.size);
  return checked.lanes.length > bare.lanes.length ? [checked, bare] : [checked];
}

/** One rank's plan, as it is executed. */
export function planFor(pattern: Pattern, algorithm: Algorithm, at: Position): Plan {
  return plansFor(pattern, algorithm, at)[0];
}
