import { EMPTY } from './blocks.js';
import { peer, step } from './build.js';
import { type Lane, type Plan, peerOperands } from './plan.js';

/**
 * Makes a plan for two or more ranks send something to the next rank on channel 0 and read something from the one
 * before, if it does not already. Every tile carries its call's fingerprint, so any disagreement is then seen by some
 * rank, even among ranks that would only send or whose algorithms would never meet.
 *
 * A call that repeats the one before it can do without, so that its root need wait for nobody. A rank that makes
 * another call instead does check, and finds the rank before it sending something else or nothing.
 */
export function withNeighbourCheck(plan: Plan, rank: number, size: number): Plan {
  const next = (rank + 1) % size;
  const previous = (rank + size - 1) % size;
  const uses = (side: 'from' | 'to', other: number) =>
    peerOperands(plan, side).some((operand) => operand.peer === other && operand.channel === 0);
  const checks: Lane[] = [];
  if (!uses('to', next)) checks.push({ steps: [step(EMPTY, [], [peer(next, 'input')])] });
  if (!uses('from', previous)) checks.push({ steps: [step(EMPTY, [peer(previous, 'input')], [])] });
  return { ...plan, lanes: [...plan.lanes, ...checks] };
}
