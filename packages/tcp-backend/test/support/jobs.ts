import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { encodeFrame } from '@ccl/wire';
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

/** A note of start-up, as a frame. */
export function setup(note) {
  const payload = Buffer.from(JSON.stringify(note));
  return encodeFrame({
    kind: 'setup',
    dtype: 'u8',
    queue: 0,
    call: 0,
    fingerprint: 0n,
    count: payload.length,
    payload,
  });
}
