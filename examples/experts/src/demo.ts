import type { Communicator } from '@ccl/core';
import { mix } from './experts.js';

const [TOKENS, WIDTH] = [500, 64];

/** Routes each token to the two experts whose features are largest in it. The first experts are the favourites. */
export async function demo(comm: Communicator) {
  const tokens = Array.from({ length: TOKENS }, (_, token) =>
    new Float32Array(WIDTH).map((_, i) => Math.sin((token + TOKENS * comm.rank) * (i + 1)) / (i + 1)),
  );
  const routes = tokens.flatMap((features, token) =>
    [...comm.worldRanks.keys()]
      .sort((a, b) => features[b] - features[a])
      .slice(0, 2)
      .map((expert, place) => ({ token, expert, weight: place === 0 ? 0.75 : 0.25 })),
  );
  let served = 0;
  const mixed = await mix(comm, tokens, routes, WIDTH, (rows) => {
    served = rows.length / WIDTH;
    return rows.map((value) => Math.tanh(value * (comm.rank + 1)));
  });
  return { served, norm: Math.hypot(...mixed.map((row) => Math.hypot(...row))) };
}
