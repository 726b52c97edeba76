// A rank that keeps its job at the size in its first argument, and prints each communicator that it gets. SIGUSR2 ends the job.

import { CclError, run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { standIn } from '../../../../tools/cuda-stand-in/dist/index.js';
import { cudaOn } from '../../../cuda-backend/dist/internal.js';

const [size, driver] = [Number(process.argv[2]), process.argv[3] === 'cuda' ? standIn() : undefined];
const attempt = (call) => call.catch((error) => (error instanceof CclError ? undefined : Promise.reject(error)));
let goesOn = true;
process.on('SIGUSR2', () => {
  goesOn = false;
});

async function program(first) {
  let comm = first;
  const [buffer, array] = [comm.device.alloc('i32', 600_000), new Int32Array(600_000)];
  for (let said; ; ) {
    await buffer.write(array.fill(comm.worldRanks[comm.rank]));
    const isSummed = (await attempt(comm.allReduce(buffer))) !== undefined;
    if (!(await comm.agree(isSummed))) comm = await comm.shrink();
    else {
      const { worldRanks, localRank } = comm;
      const sums = [...new Set(await buffer.read())];
      if (said !== comm && comm.size === size) console.log(JSON.stringify({ worldRanks, sums, localRank }));
      said = comm;
      if (!(await comm.agree(goesOn))) return buffer.free();
    }
    comm = (await attempt(comm.grow({ size, timeoutMs: 100 }))) ?? comm;
    if (comm.device !== first.device) throw new Error('the device has changed');
  }
}

const error = await run(driver ? cudaOn(() => driver) : tcp(), program).then(
  () => undefined,
  ({ code, message }) => ({ code, message }),
);
console.log(JSON.stringify({ error, violations: driver?.violations() ?? [] }));
