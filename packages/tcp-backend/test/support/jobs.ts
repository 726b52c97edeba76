import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { expect } from 'vitest';
import { freePort } from './processes.js';

export const sum = async (comm) => (await comm.allReduce(Int32Array.of(comm.rank + 1))).output[0];

export const failure = (code, message, ranks) => ({
  code,
  message: expect.stringMatching(message),
  ...(ranks && { ranks }),
});

/** Starts ranks of one job in this process, each by itself. */
export async function jobOf(size, shared = {}, host = '127.0.0.1') {
  const port = await freePort();
  const start = (rank, own = {}) =>
    run(tcp({ rank, size, address: `${host}:${port}`, ...shared, ...own }), sum).then(
      ([total]) => total,
      (error) => error,
    );
  return { port, start };
}
