// Ring: each rank talks only to its two neighbours. The buffer is cut into N parts. Part b starts at rank b+1 and
// picks up each rank's value on its way round to rank b; then the finished part goes round again. Each rank sends
// 2(N−1)/N buffers, the least possible, in 2(N−1) rounds. Values combine in the order of travel, so floats may differ
// from the other algorithms' in their last bits.

import { part, WHOLE } from '../plan/blocks.js';
import { formAfter, input, output, peer, range, step } from '../plan/build.js';
import type { Form, Operand, Plan, Step } from '../plan/plan.js';
import type { Planners, Position } from './algorithm.js';

const behind = ({ rank, size }: Position, hops: number) => (rank + size - hops) % size;
const fromPrevious = (at: Position, holds: Form) => peer(behind(at, 1), holds);
const toNext = (at: Position, holds: Form) => peer((at.rank + 1) % at.size, holds);

/** Adds this rank's value to a block that has passed `hops` ranks, and sends it on, or to `end` if none is left. */
function accumulate(at: Position, block: number, hops: number, end: Operand[]): Step {
  const from = hops === 0 ? [input(block)] : [fromPrevious(at, formAfter(hops)), input(block)];
  return step(block, from, hops === at.size - 1 ? end : [toNext(at, formAfter(hops + 1))]);
}

/** Keeps a finished block that set out `hops` ranks back, and sends it on unless all ranks have it. */
function keep(at: Position, block: number, hops: number): Operand[] {
  return hops === at.size - 1 ? [output(block)] : [output(block), toNext(at, 'result')];
}

const reduceParts = (at: Position, end: Operand[]): Step[] =>
  range(0, at.size).map((hops) => accumulate(at, part(behind(at, hops + 1)), hops, end));

const passParts = (at: Position): Step[] =>
  range(1, at.size).map((hops) => {
    const block = part(behind(at, hops));
    return step(block, [fromPrevious(at, 'result')], keep(at, block, hops));
  });

const plan = (rounds: number, steps: Step[]): Plan => ({ rounds, lanes: [{ steps }] });

export const ring: Planners = {
  allReduce: (at) => plan(2 * (at.size - 1), [...reduceParts(at, keep(at, part(at.rank), 0)), ...passParts(at)]),

  reduceScatter: (at) => plan(at.size - 1, reduceParts(at, [output()])),

  allGather: (at) => plan(at.size - 1, [step(WHOLE, [input()], keep(at, part(at.rank), 0)), ...passParts(at)]),

  reduce: (at) => plan(at.size - 1, [accumulate(at, WHOLE, behind(at, at.root + 1), [output()])]),

  broadcast(at) {
    const hops = behind(at, at.root);
    return plan(at.size - 1, [step(WHOLE, [hops === 0 ? input() : fromPrevious(at, 'result')], keep(at, WHOLE, hops))]);
  },
};
