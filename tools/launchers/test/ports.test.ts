import { expect, test } from 'vitest';
import { expectSuccess, reportsOf, runIsolated } from './support.js';

const asTorchrun = (rank, port = 29500) =>
  `RANK=${rank} WORLD_SIZE=2 MASTER_ADDR=localhost MASTER_PORT=${port} node "$JOB"`;
const untilListening = (port) =>
  `until ss --listening --tcp --numeric | grep -q ':${port} '; do kill -0 $!; sleep 0.05; done`;

test.for([
  ['says nothing', '() => {}'],
  ['speaks another protocol', '(socket) => socket.on("error", () => {}).end("220 ready\\r\\n".repeat(20))'],
])('a job finds another port if the one after MASTER_PORT has a server that %s', async ([, serve], context) => {
  const script = `
    node --eval 'net.createServer(${serve}).listen(29501)' &
    ${untilListening(29501)}
    ${asTorchrun(1)} &
    ${asTorchrun(0)}
    wait $!`;
  expectSuccess(await runIsolated(context, script), reportsOf([0, 1]));
});

test('a rank does not join another job that has its address and its token', async (context) => {
  const script = `
    export CCL_ADDRESS=node1:29400 CCL_TOKEN=secret
    ${asTorchrun(0)} &
    ${untilListening(29400)}
    CCL_TIMEOUT_MS=200 ${asTorchrun(1, 29600)} 100 || true
    ${asTorchrun(1)}
    wait $!`;
  const outcome = await runIsolated(context, script);
  expectSuccess(outcome, reportsOf([0, 1]));
  expect(outcome.stderr).toContain('(another job listens there)');
});
