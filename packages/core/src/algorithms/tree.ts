// Tree: the ranks split in two exactly as their values combine, again and again. Each span of ranks has a leader: the
// root if it is in the span, else its first rank. The leader of a span also leads one of its halves, and the leader of
// the other half is its child. Values flow up to the root and results flow down, in log N rounds each way, and a rank
// has at most log N + 1 neighbours. Whole buffers travel, so it suits small messages among many ranks.

import { pairwiseSplit } from '../data/reduction.js';
import { part, WHOLE } from '../plan/blocks.js';
import { doublings, formAfter, input, output, peer, range, scratch, step } from '../plan/build.js';
import type { Operand, Plan, Step } from '../plan/plan.js';
import type { Planners, Position } from './algorithm.js';

interface Span {
  readonly leader: number;
  readonly start: number;
  readonly end: number;
}

/** A rank's parent, the largest span that it leads, and its children's spans from the largest down. */
function family({ rank, size, root }: Position): { parent?: number; own: Span; children: Span[] } {
  const span = (start: number, end: number): Span => ({
    leader: root >= start && root < end ? root : start,
    start,
    end,
  });
  const children: Span[] = [];
  let parent: number | undefined;
  let own = span(0, size);
  for (let current = own; current.end - current.start > 1; ) {
    const middle = current.start + pairwiseSplit(current.end - current.start);
    const halves = [span(current.start, middle), span(middle, current.end)];
    const [near, far] = rank < middle ? halves : halves.reverse();
    if (current.leader === rank) children.push(far);
    else if (near.leader === rank) [parent, own] = [current.leader, near];
    current = near;
  }
  return { parent, own, children };
}

/** Folds in the children, smallest first, and passes the outcome to the parent or, at the root, to `end`. */
function reduceUp(at: Position, end: Operand[]): Step[] {
  const { parent, own, children } = family(at);
  const onward = parent === undefined ? end : [peer(parent, formAfter(own.end - own.start))];
  if (children.length === 0) return [step(WHOLE, [input()], onward)];
  return children.toReversed().map((child, i) => {
    const pair = [i === 0 ? input() : scratch(0), peer(child.leader, formAfter(child.end - child.start))];
    if (child.start < at.rank) pair.reverse();
    return step(WHOLE, pair, i === children.length - 1 ? onward : [scratch(0)]);
  });
}

const keepAndPassDown = (at: Position): Operand[] => [
  output(),
  ...family(at).children.map((child) => peer(child.leader, 'result')),
];

/** One step for each rank in this rank's span, given the neighbour through which that rank is reached. */
function eachDescendant(at: Position, make: (block: number, child?: Operand, parent?: Operand) => Step): Plan {
  const { parent, own, children } = family(at);
  const queue = (rank?: number) => (rank === undefined ? undefined : peer(rank, 'input'));
  const via = (rank: number) => children.find((child) => rank >= child.start && rank < child.end)?.leader;
  const steps = range(own.start, own.end).map((rank) => make(part(rank), queue(via(rank)), queue(parent)));
  return { rounds: depth(at), lanes: [{ steps }] };
}

const depth = (at: Position) => doublings(at.size).length;

/** Up and down are separate lanes, so that a rank sends its next tile up while the last one is on its way down. */
function allReduce(at: Position): Plan {
  const { parent } = family(at);
  const down = parent === undefined ? [] : [{ steps: [step(WHOLE, [peer(parent, 'result')], keepAndPassDown(at))] }];
  return { rounds: 2 * depth(at), lanes: [{ steps: reduceUp(at, keepAndPassDown(at)) }, ...down] };
}

export const tree: Planners = {
  allReduce,

  barrier: allReduce,

  reduce: (at) => ({ rounds: depth(at), lanes: [{ steps: reduceUp(at, [output()]) }] }),

  broadcast(at) {
    const { parent } = family(at);
    const source = parent === undefined ? input() : peer(parent, 'result');
    return { rounds: depth(at), lanes: [{ steps: [step(WHOLE, [source], keepAndPassDown(at))] }] };
  },

  gather: (at) =>
    eachDescendant(at, (block, child, parent) => step(block, [child ?? input()], [parent ?? output(block)])),

  scatter: (at) =>
    eachDescendant(at, (block, child, parent) => step(block, [parent ?? input(block)], [child ?? output()])),
};
