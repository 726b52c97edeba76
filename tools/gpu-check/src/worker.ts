// One process of one check. It prints lines of JSON. Its argument is a Task.

import { strictEqual } from 'node:assert';
import { checkRight, sweep } from '@ccl/cli/internal';
import { run } from '@ccl/core';
import { cudaOn, type Driver, loadDriver } from '@ccl/cuda-backend/internal';
import { standIn } from '@ccl/cuda-stand-in';
import { conformance } from '@ccl/testkit';
import { followStreams, replayGraphs, type Stage, surviveKill, useOthersMemory } from './scenes.js';

export interface Case {
  readonly operation: 'all_reduce' | 'all_to_all';
  readonly dtype: 'f32' | 'bf16';
  readonly bytes: number;
}

export interface Task {
  readonly check: 'count' | 'conformance' | 'sample' | 'scenes' | 'kill' | readonly Case[];
  readonly isStandIn: boolean;
  readonly ranks: number;
  /** Whether each rank has a GPU of its own. Otherwise they share one. */
  readonly gpus?: boolean;
  /** Whether each rank is a process. */
  readonly processes?: boolean;
  readonly transport?: 'tcp';
}

const { check, isStandIn, ranks, gpus, processes, transport }: Task = JSON.parse(process.argv[2]);
const calls = new Map<string | symbol, number>();
const callsOf = (name: string | symbol) => calls.get(name) ?? 0;
let loaded: Driver | undefined;

function load(): Driver {
  loaded ??= isStandIn ? standIn<Driver>({ devices: gpus ? 2 : 1, schedule: [63, 5] }) : loadDriver();
  if (typeof check !== 'string') return loaded;
  return new Proxy(loaded, { get: (driver, name) => calls.set(name, callsOf(name) + 1) && Reflect.get(driver, name) });
}

const devices = Array.from({ length: ranks }, (_, rank) => (gpus ? rank : 0));
const backend = cudaOn(load, { timeoutMs: 30_000, ...(processes ? { transport } : { devices }) });
const report = (line: object) => console.log(JSON.stringify(line));
const attempt = (name: string, body: () => Promise<unknown>) =>
  body().then(
    () => report({ passed: name }),
    (error: Error) => report({ failed: `${name}: ${error.message}` }),
  );

function play(scene: typeof replayGraphs): Promise<void> {
  const stage = (): Stage => ({ driver: load(), callsOf, length: isStandIn ? 1 << 18 : 1 << 24 });
  return attempt(scene.name, () => run(backend, (comm) => scene(stage(), comm)));
}

async function conform(isSample: boolean): Promise<void> {
  const link = processes && transport === 'tcp' ? 'staged' : processes ? 'ipc' : 'peer';
  await attempt('the link is the one meant', () => run(backend, ({ info }) => strictEqual(`${info.transports}`, link)));
  for (const test of conformance({ backend, ranks, runs: isSample ? 10 : 100 }))
    if (!isSample || /^random calls|prepared|rank 0 dies/.test(test.name)) await attempt(test.name, test.run);
}

async function measure({ operation, dtype, bytes }: Case): Promise<void> {
  const variants = [{ dtype, op: 'sum', root: 0, algorithm: 'auto' }] as const;
  const method = { check: 1, inPlace: false, prepared: true, rewrite: false, iters: isStandIn ? 2 : undefined };
  const settings = { operation, sizes: [bytes], variants, ...method, json: true };
  await attempt(`${operation} of ${dtype}`, () => run(backend, (comm) => sweep(comm, settings).then(checkRight)));
}

if (typeof check !== 'string') for (const each of check) await measure(each);
else if (check === 'count') report({ gpus: load().probe().devices });
else if (check === 'scenes') {
  for (const scene of [...(processes ? [] : [replayGraphs]), followStreams, useOthersMemory]) await play(scene);
} else if (check === 'kill') {
  await play(surviveKill);
  // No stream is destroyed while any is still waiting.
  report({ hasDrained: callsOf('destroyStream') > 0 });
}
// The backend's own tests run the whole suite on the stand-in, unless each rank is a process of the system's.
else await conform(check === 'sample' || (isStandIn && !processes));
