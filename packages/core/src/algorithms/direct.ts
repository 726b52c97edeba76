// Direct: data goes straight to the rank that needs it, and that rank combines all N values in one step. It takes the
// fewest rounds, but each rank talks to every other. An all-reduce either sends the whole buffer to everyone, N−1
// buffers a rank in one round, or has each rank reduce one part and hand it back, 2(N−1)/N buffers in two.

import { arrival, part, WHOLE } from '../plan/blocks.js';
import { input, othersAfter, output, peer, range, step } from '../plan/build.js';
import type { Form, Lane, Operand, Plan, Step } from '../plan/plan.js';
import type { Planners, Position } from './algorithm.js';

type Place = Pick<Position, 'rank' | 'size'>;

const toOthers = ({ rank, size }: Position, holds: Form) => othersAfter(rank, size).map((other) => peer(other, holds));

/** Every rank's copy of a block, in rank order. */
const fromAll = ({ rank, size }: Position, block: number): Operand[] =>
  range(0, size).map((source) => (source === rank ? input(block) : peer(source, 'input')));

const sendParts = ({ rank, size }: Place, to = othersAfter(rank, size)): Lane => ({
  steps: to.map((other) => step(part(other), [input(part(other))], [peer(other, 'input')])),
});

/** Reads the sources in the order in which they send to this rank. */
const receiveParts = (from: number[], blockOf: (source: number) => number): Lane => ({
  steps: from.toReversed().map((source) => step(blockOf(source), [peer(source, 'input')], [output(blockOf(source))])),
});

const single = (only: Step): Plan => ({ rounds: 1, lanes: [{ steps: [only] }] });

function allReduceWhole(at: Position): Plan {
  const send = step(WHOLE, [input()], toOthers(at, 'input'));
  const combine = step(WHOLE, fromAll(at, WHOLE), [output()]);
  return { rounds: 1, lanes: [{ steps: at.size > 1 ? [send] : [] }, { steps: [combine], follows: 0 }] };
}

function allReduceByParts(at: Position): Plan {
  const own = part(at.rank);
  const others = othersAfter(at.rank, at.size);
  const reply = (other: number) => ({ ...peer(other, 'result', 1), replyTo: 0 });
  const combine = step(own, fromAll(at, own), [output(own), ...others.map(reply)]);
  const collect = others.map((other) => step(part(other), [reply(other)], [output(part(other))]));
  return { rounds: 2, lanes: [sendParts(at), { steps: [combine] }, { steps: collect }] };
}

/** An all-to-all in which only some pairs take part. */
export function exchange(at: Place, to: number[], from: number[]): Plan {
  const keep = step(part(at.rank), [input(part(at.rank))], [output(arrival(at.rank))]);
  return { rounds: at.size - 1, lanes: [sendParts(at, to), { steps: [keep] }, receiveParts(from, arrival)] };
}

/** Each tile is overwritten only once it has been sent. */
function exchangeInPlace(at: Position): Plan {
  const receive = receiveParts(othersAfter(at.rank, at.size), arrival);
  return { rounds: at.size - 1, lanes: [sendParts(at), { ...receive, follows: 0 }] };
}

/** Each rank sends its values to all that come after it. */
function scan(at: Position): Plan {
  const later = range(at.rank + 1, at.size).map((other) => peer(other, 'input'));
  const sources = fromAll(at, WHOLE).slice(0, at.variant === 'exclusive' ? at.rank : at.rank + 1);
  const steps = [step(WHOLE, [input()], later), step(WHOLE, sources, [output()])];
  return { rounds: 1, lanes: [{ steps: steps.filter(({ from, to }) => from.length * to.length > 0) }] };
}

export const direct: Planners = {
  allReduce: (at) => (at.divide ? allReduceByParts(at) : allReduceWhole(at)),

  barrier: allReduceWhole,

  reduce: (at) =>
    single(
      at.rank === at.root
        ? step(WHOLE, fromAll(at, WHOLE), [output()])
        : step(WHOLE, [input()], [peer(at.root, 'input')]),
    ),

  broadcast: (at) =>
    single(
      at.rank === at.root
        ? step(WHOLE, [input()], [output(), ...toOthers(at, 'result')])
        : step(WHOLE, [peer(at.root, 'result')], [output()]),
    ),

  allGather(at) {
    const send = step(WHOLE, [input()], [output(part(at.rank)), ...toOthers(at, 'input')]);
    return { rounds: 1, lanes: [{ steps: [send] }, receiveParts(othersAfter(at.rank, at.size), part)] };
  },

  reduceScatter(at) {
    const combine = step(WHOLE, fromAll(at, part(at.rank)), [output()]);
    return { rounds: 1, lanes: [sendParts(at), { steps: [combine] }] };
  },

  gather({ rank, size, root }) {
    if (rank !== root) return single(step(WHOLE, [input()], [peer(root, 'input')]));
    const keep = step(WHOLE, [input()], [output(part(rank))]);
    return { rounds: 1, lanes: [{ steps: [keep] }, receiveParts(othersAfter(rank, size), part)] };
  },

  scatter(at) {
    if (at.rank !== at.root) return single(step(WHOLE, [peer(at.root, 'input')], [output()]));
    return { rounds: 1, lanes: [sendParts(at), { steps: [step(WHOLE, [input(part(at.rank))], [output()])] }] };
  },

  allToAll: (at) =>
    at.variant === 'inPlace'
      ? exchangeInPlace(at)
      : exchange(at, othersAfter(at.rank, at.size), othersAfter(at.rank, at.size)),

  scan,
};
