// What the scenarios do to the guest, and read from it.

import { execSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { hostLocalJob } from '@ccl/tcp-backend/launcher';

export const sh = (script) => execSync(script, { encoding: 'utf8' });

function counters(device) {
  const folder = `/sys/class/infiniband/${device}/ports/1/hw_counters`;
  const files = [...readdirSync(folder).map((name) => `${folder}/${name}`), '/sys/class/net/lo/statistics/tx_bytes'];
  return Object.fromEntries(files.map((file) => [file.split('/').at(-1), Number(readFileSync(file, 'utf8'))]));
}

/** The result of `action`, and how much it added to a device's counters and to `tx_bytes` of loopback. */
export async function counting(action, device = 'rxe0') {
  const before = counters(device);
  const result = await action();
  // The kernel caches the counters for a few milliseconds.
  await new Promise((resolve) => setTimeout(resolve, 50));
  return {
    result,
    ...Object.fromEntries(Object.entries(counters(device)).map(([name, n]) => [name, n - before[name]])),
  };
}

export async function withVariables(variables, action) {
  Object.assign(process.env, variables);
  try {
    return await action();
  } finally {
    for (const name in variables) delete process.env[name];
  }
}

/**
 * Two devices, rxe1 and rxe2, at the ends of a cable. Traffic within one device passes no queue that could lose it.
 * Soft-RoCE knows only one network namespace, so rules put packets on the cable that would otherwise stay local.
 */
export function addCable() {
  sh('ip link add end1 mtu 4500 type veth peer name end2 mtu 4500');
  sh('ip rule add priority 100 lookup local && ip rule delete priority 0');
  for (const [own, other] of [
    [1, 2],
    [2, 1],
  ]) {
    sh(`set -e
      ip address add 10.78.0.${own}/24 dev end${own}
      ip link set end${own} up
      echo 1 > /proc/sys/net/ipv4/conf/end${own}/accept_local
      echo 0 | tee /proc/sys/net/ipv4/conf/end${own}/rp_filter > /proc/sys/net/ipv4/conf/all/rp_filter
      ip route add 10.78.0.${other} dev end${own} table ${own}
      ip rule add priority ${own} iif lo to 10.78.0.${other} lookup ${own}
      rdma link add rxe${own} type rxe netdev end${own}`);
  }
}

export const lose = (percent) =>
  sh(`for end in end1 end2; do tc qdisc replace dev $end root netem loss ${percent}%; done`);

/** Starts a process of rank.js for each entry of `wrappers`, which goes before its command. */
export async function startRanks(program, wrappers) {
  const job = await hostLocalJob(wrappers.length);
  const script = fileURLToPath(new URL('rank.js', import.meta.url));
  const start = (name, wrapper, rank, environment) => {
    const [command, ...args] = [...wrapper, process.execPath, script, name];
    const env = { ...process.env, ...environment };
    const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] }).on('exit', () =>
      job.exited(rank),
    );
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return { child, next: async () => JSON.parse((await lines.next()).value ?? 'null') };
  };
  const ranks = wrappers.map((wrapper, rank) => start(program, wrapper, rank, job.environment(rank)));
  return {
    ranks,
    admit(name) {
      const { rank, environment } = job.newcomer();
      ranks.push(start(name, [], rank, environment));
    },
    next: () => Promise.all(ranks.map(({ next }) => next())),
    close: () => job.close(),
  };
}

export const failureOf = ({ code, ranks, message }) => ({ code, ranks, message });
