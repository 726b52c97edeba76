import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { availableParallelism, loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import type { Usage } from './crowd-rank.js';
import { wholeNumber } from './flags.js';
import { Network } from './network.js';

const MESSAGE_MIB = 4;
const STAGES = ['load Node and ccl', 'join the job', `all-reduce ${MESSAGE_MIB} MiB`];

const { ranks, hosts } = new Command('crowd')
  .description(
    'start a large job in network namespaces, and report its start-up time and what a rank holds (needs root)',
  )
  .option('--ranks <count>', 'how many processes to start', wholeNumber, 128)
  .option('--hosts <count>', 'how many hosts to spread them over, in blocks', wholeNumber, 16)
  .parse()
  .opts<{ ranks: number; hosts: number }>();

console.log(`${ranks} ranks on ${hosts} hosts; ${availableParallelism()} cores, load average ${loadavg()[0]} before`);
using network = await Network.create(hosts);
const job = { CCL_WORLD_SIZE: `${ranks}`, CCL_ADDRESS: `${network.addressOf(0)}:29400`, CCL_TOKEN: randomUUID() };
const program = [process.execPath, fileURLToPath(new URL('crowd-rank.js', import.meta.url)), `${MESSAGE_MIB << 20}`];

let startMs = performance.now();
const children = Array.from({ length: ranks }, (_, rank) => {
  const [command, ...args] = [...network.enter(Math.floor((rank * hosts) / ranks)), ...program];
  const env = { ...process.env, ...job, CCL_RANK: `${rank}` };
  return spawn(command, args, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
});
const nextUsages = () => Promise.all(children.map(async (child) => (await once(child, 'message'))[0] as Usage));
children.forEach((child, rank) => {
  child.on('exit', (status, signal) => {
    if (status === 0) return;
    console.error(`rank ${rank} ended with ${signal ?? `status ${status}`}`);
    process.exit(1);
  });
});

const table: Record<string, object> = {};
for (const stage of STAGES) {
  const usages = await nextUsages();
  const spread = (key: keyof Usage) => {
    const sorted = usages.map((usage) => Math.round(usage[key])).sort((a, b) => a - b);
    return `${sorted[ranks >> 1]} (${sorted.at(-1)})`;
  };
  table[stage] = {
    seconds: Number(((performance.now() - startMs) / 1000).toFixed(1)),
    descriptors: spread('descriptors'),
    'resident MiB': spread('residentMiB'),
    'proportional MiB': spread('proportionalMiB'),
  };
  startMs = performance.now();
  for (const child of children) child.send('go');
}
await Promise.all(children.map((child) => once(child, 'exit')));
console.log('Seconds until the last rank is done; then the median rank, with the greatest in brackets:');
console.table(table);
