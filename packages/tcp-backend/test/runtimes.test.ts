import { tcp } from '@ccl/tcp-backend';
import { conformance } from '@ccl/testkit';
import { describe, expect, test } from 'vitest';
import { failure } from './support/jobs.js';
import { nextOfAll, startJob } from './support/processes.js';
import { NODE_VERSIONS, nodeOf, OTHER_RUNTIMES } from './support/runtimes.js';

// The version that runs the tests has the suite in conformance.test.ts.
const others = NODE_VERSIONS.filter((version) => !process.versions.node.startsWith(`${version}.`));

test.for(others)('the native engine passes the whole suite on Node %i, and exits cleanly', async (version, context) => {
  const processes = await startJob(2, 'conformance', [], { CCL_ENGINE: 'native' }, [], nodeOf(context, version));
  const ran = conformance({ backend: tcp(), ranks: 2 }).length;
  expect(await nextOfAll(processes)).toEqual(new Array(2).fill({ ran, failures: [] }));
  expect(await Promise.all(processes.map(({ exited }) => exited))).toEqual([0, 0]);
});

describe.each(Object.keys(OTHER_RUNTIMES))('on %s', (name) => {
  const outcomes = async (context, env) =>
    nextOfAll(await startJob(2, 'sum', [], env, [], OTHER_RUNTIMES[name](context)));

  test('auto is the portable engine', async (context) => {
    expect(await outcomes(context, {})).toMatchObject(new Array(2).fill({ sum: 3, engine: 'portable' }));
  });

  test('tls is unavailable, with the cause', async (context) => {
    const error = failure('UNAVAILABLE', `pre-shared key, which ${name} lacks`);
    expect(await outcomes(context, { CCL_TLS: '1' })).toMatchObject([error, error]);
  });
});

test('the portable engine needs no WebAssembly', async () => {
  const processes = await startJob(2, 'sum', [], { CCL_ENGINE: 'portable' }, [], [process.execPath, '--jitless']);
  expect(await nextOfAll(processes)).toMatchObject(new Array(2).fill({ sum: 3, engine: 'portable' }));
});
