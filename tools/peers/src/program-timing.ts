import { median } from '@ccl/cli/internal';
import type { Communicator } from '@ccl/core';
import { PROGRAMS, type Step, stepsOn } from './program-steps.js';

const [WARM_UP_MS, SAMPLE_MS, SAMPLES, COLD_STEPS] = [400, 20, 5, 4000];

/** Times the programs that are named. Rank 0 prints a line of JSON for each. */
export default async function timePrograms(comm: Communicator, named: readonly string[]): Promise<void> {
  const { steps, reset } = stepsOn(comm);
  const say = (name: string, us: number) => comm.rank === 0 && console.log(JSON.stringify({ name, us }));
  let step = 0;
  const batchMs = async (program: Step, count: number) => {
    await comm.barrier();
    const start = performance.now();
    for (let index = 0; index < count; index++) await program(step++);
    return (await comm.allReduce(Float64Array.of(performance.now() - start), { op: 'max' })).output[0];
  };
  if (named.includes('cold')) say('cold', (1000 * (await batchMs(steps.scalar, COLD_STEPS))) / COLD_STEPS);
  // All of them warm up first, so that the compiler has seen every kind of call, as it has in a real program.
  for (const name of PROGRAMS) for (let ms = 0; ms < WARM_UP_MS; ) ms += await batchMs(steps[name], 100);
  for (const name of PROGRAMS.filter((name) => named.includes(name))) {
    reset();
    let count = 2;
    while ((await batchMs(steps[name], count)) < SAMPLE_MS || (await batchMs(steps[name], count)) < SAMPLE_MS)
      count *= 2;
    const samples: number[] = [];
    while (samples.length < SAMPLES) samples.push((1000 * (await batchMs(steps[name], count))) / count);
    say(name, median(samples));
  }
}
