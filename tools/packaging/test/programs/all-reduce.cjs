// A user's program. It loads the packages under the prefix that it is given, in both ways and in a worker thread too.

const { once } = require('node:events');
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');

const sum = require('./sum.cjs');

const prefix = workerData ?? process.argv[2];

async function sumsWith(load) {
  const [{ run }, { tcp }, { runThreads }, { simulator }, { cuda }, { oracle }] = await Promise.all(
    ['core', 'tcp-backend', 'thread-backend', 'inprocess', 'cuda-backend', 'testkit/oracle'].map((name) =>
      load(prefix + name),
    ),
  );
  const [real] = await run(tcp({ ranks: 3 }), sum);
  const [threaded] = await runThreads(require.resolve('./sum.cjs'), { ranks: 3 });
  const [simulated] = await run(simulator({ ranks: 3 }), sum);
  return [real, threaded, simulated, typeof cuda, typeof oracle].join(', ');
}

async function main() {
  const sums = [await sumsWith(require), await sumsWith((name) => import(name))];
  if (!isMainThread) return parentPort.postMessage(sums);
  const [inWorker] = await once(new Worker(__filename, { workerData: prefix }), 'message');
  console.log(JSON.stringify([...sums, ...inWorker]));
}

main();
