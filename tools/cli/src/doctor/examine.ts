import { run } from '@ccl/core';
import { ranksText, reasonText, variable } from '@ccl/core/internal';
import { examineGpus } from '@ccl/cuda-backend/internal';
import { tcp } from '@ccl/tcp-backend';
import { examineHost, type Finding, warnings } from '@ccl/tcp-backend/internal';
import { examineLinks } from './links.js';

/** A check should not take the ten minutes that a job may. */
const TIMEOUT_MS = 60_000;

/** Each distinct finding once, with its ranks unless all have it. */
function merged(all: readonly (readonly Finding[])[]): Finding[] {
  const ranksOf = new Map<string, number[]>();
  for (const [rank, findings] of all.entries()) {
    for (const key of findings.map((finding) => JSON.stringify(finding)))
      if (!ranksOf.get(key)?.push(rank)) ranksOf.set(key, [rank]);
  }
  const topics = all.flat().map(({ topic }) => topic);
  return [...ranksOf]
    .map(([key, ranks]) => {
      const finding: Finding = JSON.parse(key);
      return ranks.length === all.length ? finding : { ...finding, text: `on ${ranksText(ranks)}: ${finding.text}` };
    })
    .sort((a, b) => topics.indexOf(a.topic) - topics.indexOf(b.topic));
}

/** What this host has or, under a launcher, what all have. `speaks` is false where another rank tells the same. */
export async function examine(): Promise<{ findings: Finding[]; speaks: boolean }> {
  const host = examineHost();
  let [findings, speaks] = [[...host.findings, ...examineGpus()], true];
  if (host.size === 1) return { findings, speaks };
  const timeoutMs = variable('CCL_TIMEOUT_MS') ? undefined : TIMEOUT_MS;
  let topic = 'links';
  try {
    const [hasOtherLinks] = await run(tcp({ timeoutMs }), async (comm) => {
      const all = await comm.allGatherObject(findings);
      [findings, speaks] = [merged(all), comm.rank === 0];
      for (const text of warnings) findings.push({ topic: 'speed', verdict: 'problem', text });
      findings.push(await examineLinks(comm, topic));
      const haveRdma = all.every((own) => own.some(({ topic, verdict }) => topic === 'RDMA' && verdict === 'ok'));
      const spansHosts = (await comm.allGatherObject(comm.info.transports)).flat().includes('tcp');
      return haveRdma && spansHosts && !variable('CCL_TRANSPORT') && comm.info.engine === 'native';
    });
    // cuda() would use these unasked.
    topic = 'RDMA links';
    if (hasOtherLinks)
      findings.push(...(await run(tcp({ timeoutMs, transport: 'ib' }), (comm) => examineLinks(comm, topic))));
  } catch (error) {
    findings.push({ topic, verdict: 'problem', text: reasonText(error) });
  }
  return { findings, speaks };
}
