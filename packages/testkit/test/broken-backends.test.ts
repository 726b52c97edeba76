// The suite is only worth something if it fails backends that are wrong.

import { communicatorOf } from '@ccl/core/backend';
import { simulator } from '@ccl/inprocess';
import { openEndpoints } from '@ccl/tcp-backend/internal';
import { expect, test } from 'vitest';
import { conformance } from '../src/index.js';

const RANKS = 3;

const wrapped = (wrap) => ({ open: async () => (await simulator({ ranks: RANKS }).open()).map(wrap) });

/** The portable engine, with some members of its endpoints replaced. */
const altered = (alter) => ({
  async open() {
    const endpoints = await openEndpoints({ ranks: RANKS, engine: 'portable', timeoutMs: 2000 });
    return endpoints.map((endpoint) => communicatorOf({ ...endpoint, ...alter(endpoint) }));
  },
});

async function passedBy(backend, pattern = /./) {
  const tests = conformance({ backend, ranks: RANKS, runs: 20 });
  const [chosen, passed] = [tests.filter(({ name }) => pattern.test(name)), []];
  expect(chosen.length).toBeGreaterThan(0);
  for (const { name, run } of chosen)
    await run().then(
      () => passed.push(name),
      () => {},
    );
  return [passed, chosen.map(({ name }) => name)];
}

test('a backend whose calls do nothing passes no test', async () => {
  const idle = (comm) =>
    new Proxy(comm, {
      get: (target, name) => (typeof target[name] === 'function' ? async (output) => ({ output }) : target[name]),
    });
  const [passed] = await passedBy(wrapped(idle));
  expect(passed).toEqual([]);
});

const BROKEN = {
  'finishes its plans without running them': [
    /a send and a receive posted together/,
    () => ({ bind: () => () => () => {} }),
  ],
  'leaves the last element of each block out': [
    /a send and a receive posted together/,
    ({ bind }) => ({
      bind: (work) =>
        bind({
          ...work,
          blocks: work.blocks.map(({ offset, length }) => ({ offset, length: Math.max(0, length - 1) })),
        }),
    }),
  ],
  'adds where it should take the maximum': [
    /inherited options and getters/,
    ({ bind }) => ({ bind: (work) => bind({ ...work, op: work.op && 'sum' }) }),
  ],
  'ignores fingerprints': [/differ in op /, ({ bind }) => ({ bind: (work) => bind({ ...work, fingerprint: 0n }) })],
  'delivers messages out of order': [
    /in order within a tag/,
    ({ post }) => {
      let posted = 0;
      return { envelopes: undefined, post: (to, message) => setTimeout(post, posted++ === 0 ? 50 : 0, to, message) };
    },
  ],
};

test.each(Object.entries(BROKEN))(
  'a backend that %s fails a test that the sound one passes',
  async (_, [pattern, alter]) => {
    const [passed, chosen] = await passedBy(
      altered(() => ({})),
      pattern,
    );
    expect(passed).toEqual(chosen);
    expect((await passedBy(altered(alter), pattern))[0]).toEqual([]);
  },
);
