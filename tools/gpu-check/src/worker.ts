// One process of one check. It prints lines of JSON. Its argument is a Task.

import { checkRight, sweep } from '@ccl/cli/internal';
import { run } from '@ccl/core';
import { type CudaOptions, cuda } from '@ccl/cuda-backend';
import { cudaOn, TestDriver } from '@ccl/cuda-backend/internal';
import { conformance } from '@ccl/testkit';

export interface Task {
  readonly testDriver: boolean;
  readonly ranks: number;
  /** Whether each rank is a process. */
  readonly processes?: boolean;
  readonly transport?: 'tcp';
  /** Only the conformance tests whose names match. */
  readonly only?: string;
  /** Measures these in place of testing. */
  readonly cases?: readonly { operation: 'all_reduce' | 'all_to_all'; dtype: 'f32' | 'bf16'; bytes: number }[];
}

const { testDriver, ranks, processes, transport, only, cases }: Task = JSON.parse(process.argv[2]);
const options: CudaOptions = {
  timeoutMs: 30_000,
  ...(processes ? { transport } : { devices: new Array(ranks).fill(0) }),
};
const backend = testDriver ? cudaOn(() => new TestDriver({ schedule: [63, 5] }), options) : cuda(options);
const report = (line: object) => console.log(JSON.stringify(line));
const attempt = (name: string, check: () => Promise<unknown>) =>
  check().then(
    () => report({ passed: name }),
    (error: Error) => report({ failed: `${name}: ${error.message}` }),
  );

for (const { operation, dtype, bytes } of cases ?? []) {
  const variants = [{ dtype, op: 'sum', root: 0, algorithm: 'auto' }] as const;
  const settings = {
    operation,
    sizes: [bytes],
    variants,
    check: 1,
    inPlace: false,
    prepared: true,
    rewrite: false,
    json: true,
  };
  await attempt(`${operation} of ${dtype}`, () => run(backend, (comm) => sweep(comm, settings).then(checkRight)));
}
if (!cases) {
  const link = processes && transport === 'tcp' ? 'staged' : processes ? 'ipc' : 'peer';
  await attempt('the link is the one meant', () =>
    run(backend, ({ info }) =>
      `${info.transports}` === link ? undefined : Promise.reject(new Error(`it is ${info.transports}`)),
    ),
  );
  // The backend's own tests run the whole suite on the test driver in one process, so there a sample will do.
  const isSample = testDriver && !processes;
  for (const test of conformance({ backend, ranks, runs: isSample ? 10 : 100 }))
    if (test.name.match(only ?? (isSample ? '^random calls|rank 0 dies' : ''))) await attempt(test.name, test.run);
}
