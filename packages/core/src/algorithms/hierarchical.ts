// Hierarchical: ranks form runs that are close together, such as the ranks of one host. In each run one rank is the
// agent for a part: it combines the run's copies and sends that to the part's owner, which combines the runs' totals.
// The result comes back through the agents. So each part crosses between two runs once in each direction. Runs are
// aligned and their length is a power of two, which keeps the pairwise order.

import { part, WHOLE } from '../plan/blocks.js';
import { formAfter, input, output, peer, range, scratch, step } from '../plan/build.js';
import type { Lane, Operand } from '../plan/plan.js';
import type { Planners, Position } from './algorithm.js';

const [TO_AGENT, TO_OWNER, FROM_OWNER, FROM_AGENT] = range(0, 4);

const agentIn = (run: number[], owner: number, at: Position) => run[(owner % at.runLength) % run.length];

function roles(at: Position) {
  const runs = range(0, Math.ceil(at.size / at.runLength)).map((index) =>
    range(index * at.runLength, Math.min((index + 1) * at.runLength, at.size)),
  );
  const home = runs[Math.floor(at.rank / at.runLength)];
  const agent = (owner: number) => agentIn(home, owner, at);
  const owners = range(0, at.size);
  return {
    runs,
    home,
    agent,
    /** The other owners for which this rank is its run's agent. */
    served: owners.filter((owner) => agent(owner) === at.rank && owner !== at.rank),
    delegated: owners.filter((owner) => agent(owner) !== at.rank),
    toMates: home.filter((mate) => mate !== at.rank).map((mate) => peer(mate, 'result', FROM_AGENT)),
  };
}

/** Brings each part's total to its owner, which writes it to `end`. */
function reduceParts(at: Position, end: Operand[]): Lane[] {
  const { runs, home, agent, served, delegated } = roles(at);
  const own = part(at.rank);
  const copies = (block: number) =>
    home.map((mate) => (mate === at.rank ? input(block) : peer(mate, 'input', TO_AGENT)));
  const held = scratch(0, formAfter(home.length));
  const totals = runs.map((run) =>
    run === home ? held : peer(agentIn(run, at.rank, at), formAfter(run.length), TO_OWNER),
  );
  const send = (owner: number) => step(part(owner), [input(part(owner))], [peer(agent(owner), 'input', TO_AGENT)]);
  const total = (owner: number) =>
    step(part(owner), copies(part(owner)), [owner === at.rank ? held : peer(owner, held.holds, TO_OWNER)]);
  const owners = [...served, at.rank].sort((a, b) => a - b);
  return [{ steps: delegated.map(send) }, { steps: [...owners.map(total), step(own, totals, end)] }];
}

/** Where an owner writes its finished part. */
function publish(at: Position): Operand[] {
  const { runs, home } = roles(at);
  const agents = runs.filter((run) => run !== home).map((run) => peer(agentIn(run, at.rank, at), 'result', FROM_OWNER));
  return [output(part(at.rank)), ...agents];
}

/** Collects the other owners' parts, once lane `published` has written this rank's own. */
function spreadParts(at: Position, published: number): Lane[] {
  const { agent, served, delegated, toMates } = roles(at);
  const relay = (owner: number) =>
    owner === at.rank
      ? step(part(owner), [output(part(owner))], toMates)
      : step(part(owner), [peer(owner, 'result', FROM_OWNER)], [output(part(owner)), ...toMates]);
  const receive = (owner: number) =>
    step(part(owner), [peer(agent(owner), 'result', FROM_AGENT)], [output(part(owner))]);
  const owners = [...served, ...(toMates.length > 0 ? [at.rank] : [])].sort((a, b) => a - b);
  return [{ steps: owners.map(relay), follows: published }, { steps: delegated.map(receive) }];
}

export const hierarchical: Planners = {
  allReduce: (at) => ({ rounds: 4, lanes: [...reduceParts(at, publish(at)), ...spreadParts(at, 1)] }),

  reduceScatter: (at) => ({ rounds: 2, lanes: reduceParts(at, [output()]) }),

  allGather: (at) => ({ rounds: 2, lanes: [{ steps: [step(WHOLE, [input()], publish(at))] }, ...spreadParts(at, 0)] }),
};
