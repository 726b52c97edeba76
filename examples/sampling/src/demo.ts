import type { Communicator } from '@ccl/core';
import { greedy, type Shard, sample } from './sampling.js';

const [VOCABULARY, STEPS] = [50_000, 6];

/** It stands in for a model's last layer. Each token's logit depends on the token before. */
function logitsAfter({ rank, size }: Communicator, tokens: Int32Array): Shard {
  const [firstToken, end] = [rank, rank + 1].map((edge) => Math.floor((edge * VOCABULARY) / size));
  const rows = Array.from(tokens, (last) =>
    new Float32Array(end - firstToken).map((_, column) => 6 * Math.sin((firstToken + column + 1) * (last + 0.5))),
  );
  return { firstToken, rows };
}

/** Continues two prompts greedily, and by sampling. */
export async function demo(comm: Communicator) {
  const [likeliest, sampled] = [[Int32Array.of(1, 2)], [Int32Array.of(1, 2)]] as Int32Array[][];
  for (let step = 0; step < STEPS; step++) {
    const draws = [0, 1].map((sequence) => ((2 * step + sequence + 1) * Math.SQRT1_2) % 1);
    likeliest.push(await greedy(comm, logitsAfter(comm, likeliest[step])));
    sampled.push(await sample(comm, logitsAfter(comm, sampled[step]), draws));
  }
  const sequencesIn = (steps: Int32Array[]) => [0, 1].map((sequence) => steps.map((tokens) => tokens[sequence]));
  return { greedy: sequencesIn(likeliest), sampled: sequencesIn(sampled) };
}
