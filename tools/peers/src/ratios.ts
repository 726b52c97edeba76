// Run as the ranks of a job, it times pairs of ccl's own calls against each other, in short alternating turns.

import { median } from '@ccl/cli/internal';
import { type Communicator, encode, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const [WARM_UP_ROUNDS, ROUNDS, TURN_BYTES] = [20, 31, 2 ** 25];

type Call = () => Promise<unknown>;

/** The median microseconds of each call, and the median of the first's time over each one's. */
async function race(comm: Communicator, bytes: number, calls: Record<string, Call>): Promise<string> {
  const [times, samples] = [Math.ceil(TURN_BYTES / bytes), Object.values(calls).map((): number[] => [])];
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [index, call] of Object.values(calls).entries()) {
      await comm.barrier();
      const start = performance.now();
      for (let time = 0; time < times; time++) await call();
      if (round >= 0) samples[index].push((1000 * (performance.now() - start)) / times);
    }
  }
  const ratio = (own: number[]) => median(own.map((us, round) => samples[0][round] / us)).toFixed(2);
  return Object.keys(calls)
    .map((name, index) => `${name} ${median(samples[index]).toFixed(1)} µs (${ratio(samples[index])}×)`)
    .join(', ');
}

function raceList(comm: Communicator): Promise<string> {
  const tensors = Array.from({ length: 200 }, (_, index) => new Float32Array(256 << (index % 7)));
  const flat = new Float32Array(tensors.reduce((sum, { length }) => sum + length, 0));
  return race(comm, flat.byteLength, {
    async 'one by one'() {
      for (const tensor of tensors) await comm.allReduce(tensor);
    },
    'as a list': () => comm.allReduce(tensors),
    'as one buffer': () => comm.allReduce(flat),
  });
}

function raceBf16(comm: Communicator, bytes: number): Promise<string> {
  const callOf = (dtype: 'f32' | 'bf16', length: number): Call => {
    const data = encode(
      dtype,
      new Float32Array(length).map((_, index) => Math.sin(index + comm.rank)),
    );
    const options = { dtype, output: data.slice() };
    return () => comm.allReduce(data, options);
  };
  return race(comm, bytes, { f32: callOf('f32', bytes / 4), bf16: callOf('bf16', bytes / 2) });
}

await run(tcp(), async (comm) => {
  const say = (line: string) => comm.rank === 0 && console.log(line);
  say(`200 tensors of 1, 2, 4 … 64 KiB: ${await raceList(comm)}`);
  for (const kib of [64, 1024, 16_384, 65_536]) say(`${kib} KiB: ${await raceBf16(comm, kib * 1024)}`);
});
