// What the tests in Chromium call.

import { run } from '@ccl/core';
import { runThreadsSettled, threadJob, threads } from '@ccl/thread-backend';
import { passSuite } from './conformance.js';
import { survive } from './sundry.js';

function start(handle, task) {
  const worker = new Worker('/web-worker.js', { type: 'module' });
  worker.postMessage({ handle, task });
  return { worker, report: new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data))) };
}

const said = ({ name, code, message, stack }) => ({ name, code, message, stack });

globalThis.cases = {
  suite(ranks) {
    const [own, ...others] = threadJob({ ranks, timeoutMs: 60_000 }).handles;
    return Promise.all([passSuite(own), ...others.map((handle) => start(handle, 'suite').report)]);
  },
  async terminate() {
    const [own, ...others] = threadJob({ ranks: 3 }).handles;
    const [victim, survivor] = [start(others[0], 'idle'), start(others[1], 'survive')];
    const [report] = await run(threads(own), async (comm) => {
      await victim.report;
      victim.worker.terminate();
      return survive(comm);
    });
    return [report, await survivor.report];
  },
  runThreads: ([program, data, restart]) =>
    runThreadsSettled(program, { ranks: 3, data, restart }).then(
      (outcomes) => outcomes.map(({ value, reason }) => value ?? said(reason)),
      said,
    ),
};
