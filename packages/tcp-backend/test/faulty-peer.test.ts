// A rank that has the token, but sends what no rank should.

import { CclError, runSettled } from '@ccl/core';
import { communicatorOf } from '@ccl/core/backend';
import { fingerprintOf } from '@ccl/core/internal';
import { tcp } from '@ccl/tcp-backend';
import { openEndpoints } from '@ccl/tcp-backend/internal';
import { encodeFrame, encodeMessage } from '@ccl/wire';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { messages } from '../../wire/test/arbitraries.js';
import { tapConnections } from './support/tap.js';

describe.each(['native', 'portable'])('on the %s engine', (engine) => {
  /** Runs two ranks. `inject` gives rank 0 a frame as if from rank 1. */
  async function errorOfRank0(program) {
    const streams = await tapConnections();
    const inject = (purpose, frame) =>
      streams.find(({ bytes }) => bytes().includes(`"purpose":"${purpose}"`)).to.write(encodeFrame(frame));
    const [{ reason }] = await runSettled(tcp({ ranks: 2, engine, transport: 'tcp' }), (comm) => program(comm, inject));
    return reason;
  }

  test.each([3, 5, 2 ** 20])('a tile of %i elements where 4 are due is PROTOCOL, and writes nothing', async (count) => {
    const memory = new Int32Array(12);
    const fingerprint = fingerprintOf({ call: 'broadcast', dtype: 'i32', count: 4, root: 1 });
    const payload = new Uint8Array(4 * count).fill(1);
    const error = await errorOfRank0((comm, inject) => {
      if (comm.rank === 1) return comm.recv(new Int32Array(1), { from: 0 });
      inject('data', { kind: 'data', dtype: 'i32', queue: 0, call: 0, fingerprint, count, payload });
      return comm.broadcast(memory.subarray(4, 8), { root: 1 });
    });
    expect([error.code, error.ranks, memory]).toEqual(['PROTOCOL', [1], new Int32Array(12)]);
  });

  const put = {
    type: 'put',
    request: 0,
    id: 0,
    window: 0,
    offset: 0,
    dtype: 'i32',
    count: 2,
    data: new Uint8Array(8).fill(1),
  };
  test.each([
    ['a put past the end', { ...put, offset: 3 }],
    ['a put at a huge offset', { ...put, offset: 2 ** 32 }],
    ['an offer of a long put', { ...put, count: 2 ** 31, data: undefined }],
    ['a put of another dtype', { ...put, dtype: 'u8', count: 8 }],
    ['a put to no window', { ...put, window: 9 }],
    ['a get past the end', { type: 'get', request: 0, window: 0, offset: 1, count: 4 }],
  ])('%s of a window is PROTOCOL, and writes nothing', async (_, message) => {
    const memory = new Int32Array(12);
    const error = await errorOfRank0(async (comm, inject) => {
      const window = await comm.window(comm.rank === 0 ? memory.subarray(4, 8) : new Int32Array(4));
      if (comm.rank === 0) inject('control', encodeMessage({ ...message, context: 0 }));
      await window.wait(1 - comm.rank);
    });
    expect([error.code, error.ranks, memory]).toEqual(['PROTOCOL', [1], new Int32Array(12)]);
  });
});

test('whatever messages a peer sends, calls end in a result or a CclError', async () => {
  // Small numbers are the ones that name something.
  const tamed = (message, modulus) => {
    const tame = (value, name) =>
      Array.isArray(value)
        ? value.map(tame)
        : typeof value === 'number' && name !== 'count'
          ? Math.abs(value) % modulus
          : value;
    const own = 'dtype' in message ? ['counts', 'shape'] : [];
    const entries = Object.entries(message).map(([name, value]) => [
      name,
      own.includes(name) ? value : tame(value, name),
    ]);
    return { ...Object.fromEntries(entries), context: 0 };
  };
  const property = fc.asyncProperty(fc.array(fc.tuple(messages, fc.integer({ min: 1, max: 4 }))), async (list) => {
    const endpoints = await openEndpoints({ ranks: 2 });
    const [comm, other] = endpoints.map((each) =>
      communicatorOf({ ...each, settings: { ...each.settings, timeoutMs: 20 } }),
    );
    await Promise.allSettled([comm, other].map((each) => each.window(new Int32Array(4))));
    const calls = [
      comm.recvArray({ from: 'any' }),
      comm.recv(new Int32Array(2), { from: 1, tag: 1 }),
      comm.send(new Int32Array(50_000), { to: 1 }),
      comm.allGatherV(new Int32Array(1)),
      comm.subgroup([0, 1]),
      comm.shrink().then((smaller) => smaller.close()),
    ];
    for (const [message, modulus] of list) endpoints[1].post(0, tamed(message, modulus));
    const outcomes = await Promise.allSettled([...calls, other.close()]);
    outcomes.push(...(await Promise.allSettled([comm.close()])));
    expect(outcomes.filter(({ reason }) => reason && !(reason instanceof CclError))).toEqual([]);
  });
  await fc.assert(property, { numRuns: 100 });
});
