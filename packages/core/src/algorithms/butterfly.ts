// Butterfly: in the round of width w = 1, 2, 4…, the ranks form aligned groups of w, and each group trades with the
// group beside it, so all is done in log N rounds. Starting with neighbours combines values in pairwise order. When N
// is not a power of two the last group is short, and its members stand in for the missing ones in turn.

import { arrival, part, WHOLE } from '../plan/blocks.js';
import { doublings, formAfter, input, output, peer, range, scratch, step } from '../plan/build.js';
import type { Lane, Operand, Plan, Step } from '../plan/plan.js';
import type { Planners, Position } from './algorithm.js';

/** The group of `width` that holds `rank`, or would hold it. It may be short or empty. */
function groupOf(rank: number, width: number, size: number): number[] {
  const start = rank - (rank % width);
  return range(start, Math.min(start + width, size));
}

/** Each round in which this rank's group has another to trade with: whom it reads, and who reads it. */
function trades({ rank, size }: Position) {
  const sourceOf = (reader: number, group: number[], width: number) => group[(reader % width) % group.length];
  return doublings(size)
    .map((width) => ({ width, near: groupOf(rank, width, size), far: groupOf(rank ^ width, width, size) }))
    .filter(({ far }) => far.length > 0)
    .map(({ width, near, far }) => ({
      width,
      near,
      far,
      source: sourceOf(rank, far, width),
      readers: far.filter((reader) => sourceOf(reader, near, width) === rank),
    }));
}

const depth = (at: Position) => doublings(at.size).length;

/** Recursive doubling: after each round, every rank holds the combination of a group twice as wide. */
function allReduce(at: Position): Plan {
  const steps = trades(at).flatMap(({ width, near, far, source, readers }) => {
    const held = near.length === 1 ? input() : scratch(0);
    const pair = [held, peer(source, formAfter(far.length))];
    if (source < at.rank) pair.reverse();
    const sends = readers.map((reader) => peer(reader, formAfter(near.length)));
    const combine = step(WHOLE, pair, [2 * width >= at.size ? output() : scratch(0)]);
    return sends.length > 0 ? [step(WHOLE, [held], sends), combine] : [combine];
  });
  return { rounds: depth(at), lanes: [{ steps }] };
}

/** Each round passes on all the parts gathered so far. */
function allGather(at: Position): Plan {
  const lanes: Lane[] = [{ steps: [step(WHOLE, [input()], [output(part(at.rank))])] }];
  for (const { near, far, source, readers } of trades(at)) {
    const follows = lanes.length - 1;
    const sends = readers.map((reader) => peer(reader, 'result'));
    if (sends.length > 0) lanes.push({ follows, steps: near.map((r) => step(part(r), [output(part(r))], sends)) });
    lanes.push({ follows, steps: far.map((r) => step(part(r), [peer(source, 'result')], [output(part(r))])) });
  }
  return { rounds: depth(at), lanes };
}

/** Recursive halving: in each group one rank holds a part's running total, and two groups' holders merge theirs. */
function reduceScatter(at: Position): Plan {
  const { rank, size } = at;
  // The member whose low bits match the owner's, leaving out any bit that would lead past the last rank.
  const holder = (owner: number, start: number, width: number) =>
    doublings(width).reduceRight((member, bit) => (owner & bit && member + bit < size ? member + bit : member), start);
  const steps: Step[] = [];
  for (const { width, near, far } of trades(at)) {
    // A queue carries one tile for each window of owners, so sending before receiving cannot fill it.
    for (let first = 0; first < size; first += 2 * width) {
      const merges: Step[] = [];
      for (const owner of groupOf(first, 2 * width, size).filter((owner) => holder(owner, near[0], width) === rank)) {
        const held = near.length === 1 ? input(part(owner)) : scratch(owner);
        const other = holder(owner, far[0], width);
        if (holder(owner, Math.min(near[0], far[0]), 2 * width) === other) {
          steps.push(step(part(owner), [held], [peer(other, formAfter(near.length))]));
        } else {
          const pair = [held, peer(other, formAfter(far.length))];
          if (other < rank) pair.reverse();
          merges.push(step(part(owner), pair, [2 * width >= size ? output() : scratch(owner)]));
        }
      }
      steps.push(...merges);
    }
  }
  return { rounds: depth(at), lanes: [{ steps }] };
}

/** Bruck's routing: a block that must travel d ranks onward makes one hop for each bit that is set in d. */
function allToAll(at: Position): Plan {
  const { rank, size } = at;
  const onward = (distance: number) => (rank + distance + size) % size;
  const steps = [step(part(rank), [input(part(rank))], [output(arrival(rank))])];
  // In place, a block may be overwritten before its first hop, so all are set aside first.
  const isInPlace = at.variant === 'inPlace';
  for (const distance of isInPlace ? range(1, size) : [])
    steps.push(step(part(onward(distance)), [input(part(onward(distance)))], [scratch(distance, 'input')]));
  for (const hop of doublings(size)) {
    for (const distance of range(1, size).filter((distance) => distance & hop)) {
      const block = part(onward(distance));
      const before: Operand = distance % hop === 0 && !isInPlace ? input(block) : scratch(distance, 'input');
      const after: Operand = distance < 2 * hop ? output(arrival(onward(-distance))) : scratch(distance, 'input');
      steps.push(
        step(block, [before], [peer(onward(hop), 'input')]),
        step(block, [peer(onward(-hop), 'input')], [after]),
      );
    }
  }
  return { rounds: depth(at), lanes: [{ steps }] };
}

/**
 * Each rank keeps its group's total, and its own prefix within the group. When the group below joins, that one's total
 * goes in front of the prefix, which gives the order of an all-reduce among the ranks up to this one.
 */
function scan(at: Position): Plan {
  const { rank, size } = at;
  const [TOTAL, PREFIX, HEARD] = range(0, 3);
  const steps: Step[] = [];
  let total: Operand = input();
  let prefix: Operand[] = at.variant === 'exclusive' ? [] : [input()];
  for (const width of doublings(size).filter((width) => (rank ^ width) < size)) {
    const other = peer(rank ^ width, formAfter(width));
    const isUpper = (rank & width) !== 0;
    // Only the ranks after the joined group need its total.
    const isTotalNeeded = (rank | (2 * width - 1)) + 1 < size;
    if (!isUpper || isTotalNeeded) steps.push(step(WHOLE, [total], [other]));
    const heard = isUpper && isTotalNeeded ? scratch(HEARD, other.holds) : other;
    if (heard !== other) steps.push(step(WHOLE, [other], [heard]));
    if (isTotalNeeded) steps.push(step(WHOLE, isUpper ? [heard, total] : [total, heard], [scratch(TOTAL)]));
    total = scratch(TOTAL);
    if (!isUpper) continue;
    const joined = rank < 2 * width ? output() : scratch(PREFIX, prefix.length > 0 ? 'partial' : other.holds);
    steps.push(step(WHOLE, [heard, ...prefix], [joined]));
    prefix = [joined];
  }
  if (rank === 0 && prefix.length > 0) steps.push(step(WHOLE, prefix, [output()]));
  return { rounds: depth(at), lanes: [{ steps }] };
}

export const butterfly: Planners = { allReduce, barrier: allReduce, allGather, reduceScatter, allToAll, scan };
