import type { Communicator } from '@ccl/core';
import type { Finding } from '@ccl/tcp-backend/internal';

/** Too large to travel in a message, so it takes the link that collectives take. */
const LENGTH = 2 ** 18;

const patternOf = (from: number, to: number) =>
  new Uint32Array(LENGTH).map((_, index) => index * 7919 + from * 65_537 + to);

/** Sends a pattern from every rank to every other, twice, and times the second. All ranks get the same finding. */
export async function examineLinks(comm: Communicator, topic: string): Promise<Finding> {
  const { rank, size } = comm;
  const arrivals = [];
  for (let distance = 1; distance < size; distance++) {
    const [to, from] = [(rank + distance) % size, (rank + size - distance) % size];
    const [sent, received, due] = [patternOf(rank, to), new Uint32Array(LENGTH), patternOf(from, rank)];
    const trade = () =>
      comm.batch([
        { send: sent, to },
        { recv: received, from },
      ]);
    await trade();
    await comm.barrier();
    const start = performance.now();
    await trade();
    const ms = performance.now() - start;
    arrivals.push({
      link: `rank ${from} to ${rank}`,
      ms,
      isIntact: received.every((value, index) => value === due[index]),
    });
  }
  const all = (await comm.allGatherObject(arrivals)).flat().sort((a, b) => b.ms - a.ms);
  const transports = [...new Set((await comm.allGatherObject(comm.info.transports)).flat())].sort().join(' and ');
  const damaged = all.filter(({ isIntact }) => !isIntact).map(({ link }) => link);
  if (damaged.length > 0) {
    const text = `data was damaged from ${damaged.join(', ')}. Check those hosts' adapters, cables and memory.`;
    return { topic, verdict: 'problem', text };
  }
  const slowest = `the slowest, from ${all[0].link}, in ${all[0].ms.toFixed(1)} ms`;
  return { topic, verdict: 'ok', text: `all ${all.length}, over ${transports}, carried 1 MiB intact; ${slowest}` };
}
