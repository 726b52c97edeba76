// A worker of the test's own. It makes calls and checks them until a rank is lost, and then goes on with the survivors.

import { parentPort, workerData } from 'node:worker_threads';
import { run } from '@ccl/core';
import { threads } from '@ccl/thread-backend';

async function step(comm, turn, lent) {
  const length = 1 + ((turn * 7919) % 60_000);
  const data = turn % 2 === 0 ? lent.array.subarray(0, length) : new Int32Array(length);
  const { output } = await comm.allReduce(data.fill(turn));
  if (output.some((sum) => sum !== turn * comm.size)) throw new Error(`a wrong sum in turn ${turn}`);
  const turns = await comm.allGatherObject(turn);
  if (turns.some((each) => each !== turn)) throw new Error(`wrong objects in turn ${turn}`);
  comm.device.alloc('u8', length).free();
}

const [result] = await run(threads(workerData), async (comm) => {
  const lent = comm.device.alloc('i32', 60_000);
  parentPort.postMessage('started');
  try {
    for (let turn = 0; ; turn++) await step(comm, turn, lent);
  } catch (error) {
    if (error.code !== 'PEER_LOST') throw error;
    const rest = await comm.shrink();
    for (let turn = 0; turn < 6; turn++) await step(rest, turn, lent);
    return { ranks: error.ranks, left: rest.worldRanks };
  }
});
parentPort.postMessage(result);
