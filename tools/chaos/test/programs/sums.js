import { createHash } from 'node:crypto';

/** A prime number of elements, so that no rank's part is round. */
const COUNT = 1_000_003;
export const MESSAGE_BYTES = 4 * COUNT;

/** Values of both signs and many magnitudes, so that their sum depends on the order. */
function valuesOf(rank, count) {
  const values = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    const noise = Math.imul(i * 16 + rank + 1, 0x9e3779b1);
    values[i] = Math.imul(noise ^ (noise >>> 15), 0x85ebca6b) / (1 << (noise >>> 28));
  }
  return values;
}

/** All-reduces a large message and a small one. */
export async function sums(comm, options = {}) {
  const sum = async (count) => {
    const { output, stats } = await comm.allReduce(valuesOf(comm.rank, count), options);
    return { algorithm: stats.algorithm, bits: createHash('sha256').update(output).digest('hex') };
  };
  return { large: await sum(COUNT), small: await sum(101) };
}
