import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { expectSuccess, pathOf, reportsOf, runIsolated } from './support.js';

const manifest = readFileSync(pathOf('../../../examples/kubernetes/job.yaml'), 'utf8');
const [service, job] = parseAllDocuments(manifest).map((document) => document.toJS());
const pod = job.spec.template.spec;
const variables = pod.containers[0].env.map(({ name, value = 'secret' }) => `${name}=${value}`).join(' ');

/** Each pod has its own processes, and so counts as a host. */
const startPod = (index) => `${variables} JOB_COMPLETION_INDEX=${index} unshare --pid --mount-proc --fork node "$JOB"`;

test('the manifest has what Kubernetes needs to number its pods, name them and run them all at once', () => {
  expect(service.spec).toMatchObject({ clusterIP: 'None', selector: { 'job-name': job.metadata.name } });
  expect(pod.subdomain).toBe(service.metadata.name);
  expect(job.spec).toMatchObject({ completionMode: 'Indexed', parallelism: job.spec.completions });
});

test("the manifest's pods run the program, though the first one's name resolves late", async (context) => {
  const indexes = [...new Array(job.spec.completions).keys()];
  // The name comes a while after rank 0 has begun to listen, which it does before it looks the name up.
  const script = `
    ${indexes.map((index) => `${startPod(index)} &`).join('\n')}
    until ss --listening --tcp --numeric --no-header | grep -q .; do sleep 0.05; done
    sleep 0.7
    echo 10.77.0.2 ${job.metadata.name}-0.${pod.subdomain} >>/etc/hosts
    wait`;
  expectSuccess(await runIsolated(context, script), reportsOf(indexes.map(() => 0)));
});

test('a name that never resolves is in the error', async (context) => {
  const { status, stderr } = await runIsolated(context, `CCL_TIMEOUT_MS=100 ${startPod(1)}`);
  expect(stderr).toMatch(/rank 1 could not reach the rendezvous at train-0\.train:29400 within 100 ms \(getaddrinfo/);
  expect(status).not.toBe(0);
});
