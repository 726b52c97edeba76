import type { Communicator } from '@ccl/core';

/** One of the experts that a token is routed to. Expert e lives on rank e. */
export interface Route {
  readonly token: number;
  readonly expert: number;
  readonly weight: number;
}

/**
 * Sends each of this rank's tokens to its experts, and gives the weighted sums of their answers. No rank knows how many
 * tokens it will get: the first all-to-all-v learns that, and the second sends as many back.
 */
export async function mix(
  comm: Communicator,
  tokens: readonly Float32Array[],
  routes: readonly Route[],
  width: number,
  ownExpert: (rows: Float32Array) => Float32Array,
): Promise<Float32Array[]> {
  const sorted = routes.toSorted((a, b) => a.expert - b.expert);
  const sendCounts = new Array<number>(comm.size).fill(0);
  const rows = new Float32Array(sorted.length * width);
  sorted.forEach(({ token, expert }, row) => {
    rows.set(tokens[token], row * width);
    sendCounts[expert]++;
  });

  const { output: work, counts } = await comm.allToAllV(rows, { sendCounts, rowLength: width, label: 'dispatch' });
  await comm.allToAllV(ownExpert(work), {
    sendCounts: counts,
    recvCounts: sendCounts,
    rowLength: width,
    output: rows,
    label: 'combine',
  });

  const mixed = tokens.map(() => new Float32Array(width));
  sorted.forEach(({ token, weight }, row) => {
    for (let i = 0; i < width; i++) mixed[token][i] += weight * rows[row * width + i];
  });
  return mixed;
}
