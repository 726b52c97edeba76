// Runs in the guest, and prints what came of each scenario as a line of JSON. Arguments pick scenarios.

import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { run, runSettled } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { Environment, Gateway, RdmaDevice, rdmaSettingsOf } from '@ccl/tcp-backend/internal';
import { addCable, counting, failureOf, lose, sh, startRanks, withVariables } from './machine.js';

const pair = tcp({ ranks: 2, transport: 'ib', timeoutMs: 120_000 });
const ON_CABLE = {
  CCL_IB_DEVICE: 'rxe1, RXE2:1',
  CCL_IB_TIMEOUT: '15',
  CCL_IB_TC: '104',
  CCL_IB_SL: '3',
  CCL_IB_PKEY: '0xffff',
};

/** How many elements of an all-reduce are wrong. */
async function wrongSums(comm, length) {
  const data = new Int32Array(length).map((_, index) => index * (comm.rank + 1));
  await comm.allReduce(data);
  return data.reduce((wrong, sum, index) => wrong + (sum !== 3 * index), 0);
}

/** Both ranks' failures, if `harm` comes between two calls. */
async function failuresAfter(harm) {
  const program = async (comm) => {
    await wrongSums(comm, 1000);
    await comm.agree(true);
    if (comm.rank === 0) harm();
    await wrongSums(comm, 1000);
  };
  const outcomes = await withVariables(ON_CABLE, () => runSettled(pair, program));
  return outcomes.map(({ reason }) => failureOf(reason ?? {}));
}

const SCENARIOS = {
  bytes: () => counting(() => run(pair, async (comm) => [comm.info.transports, await wrongSums(comm, 2 ** 21)])),

  async leaks() {
    const held = () => [readdirSync('/proc/self/fd').length, sh('rdma resource show rxe0')];
    const before = held();
    await run(pair, async (comm) => [await wrongSums(comm, 10), await comm.window(new Int32Array(10))]);
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return { before, after: held() };
  },

  async processes() {
    const job = await startRanks('host', [[], [], []]);
    const conformance = await counting(job.next);
    const window = await job.next();
    await job.next();
    job.ranks[1].child.kill('SIGKILL');
    const killed = await job.next();
    job.admit('newcomer');
    const grown = await job.next();
    await job.close();
    return { conformance, window, killed, grown };
  },

  async cuda() {
    // A process namespace makes the last rank a host of its own.
    const job = await startRanks('cuda', [[], [], ['unshare', '--pid', '--fork']]);
    const outcomes = { sum: await counting(job.next), conformance: await job.next(), host: await job.next() };
    await job.close();
    return outcomes;
  },

  async limited() {
    const unprivileged = ['setpriv', '--bounding-set=-ipc_lock', '--inh-caps=-ipc_lock'];
    const job = await startRanks('limited', [['prlimit', `--memlock=${8192 * 1024}`, ...unprivileged]]);
    const [outcomes] = await job.next();
    await job.close();
    return outcomes;
  },

  async doctor() {
    const ccl = fileURLToPath(import.meta.resolve('@ccl/cli/bin'));
    return sh(`prlimit --memlock=65536 node '${ccl}' doctor || true`);
  },

  async wrongKey() {
    const device = RdmaDevice.open(rdmaSettingsOf(new Environment({})), { localRank: 0 });
    const ends = [0, 1].map((rank) => new Gateway(device, [0, 1], [1 - rank]));
    for (const [rank, end] of ends.entries())
      end.connect(
        rank,
        ends.map(({ card }) => card),
      );
    const region = device.register(new Uint8Array(4096), 'all');
    const write = (key) => ends[0].request('write', 1, region.local, { ...region.remote, key }, 8);
    const faults = [
      await write(region.remote.key),
      await write(region.remote.key ^ 0x1000),
      await write(region.remote.key),
    ];
    for (const open of [...ends, region, device]) open.close();
    return faults;
  },

  async loss() {
    addCable();
    lose(2);
    const program = async (comm) => {
      const wrong = [await wrongSums(comm, 2 ** 19)];
      for (let call = 0; call < 50; call++) wrong.push(await wrongSums(comm, 1000));
      const window = await comm.window(new Int32Array(2 ** 17));
      const sent = new Int32Array(2 ** 17).map((_, index) => index);
      await window.put(sent, { to: 1 - comm.rank });
      const { output } = await window.get(new Int32Array(2 ** 17), { from: 1 - comm.rank });
      await window.close();
      return [...new Set(wrong), output.filter((value, index) => value !== index).length];
    };
    const counted = await withVariables(ON_CABLE, () => counting(() => run(pair, program), 'rxe1'));
    return { ...counted, dropped: Number(/dropped (\d+)/.exec(sh('tc -s qdisc show dev end1'))[1]) };
  },

  silence: () => failuresAfter(() => lose(100)).finally(() => lose(0)),

  async portDown() {
    const during = await failuresAfter(() => sh('ip link set end1 down'));
    return { during, before: await withVariables({ CCL_IB_DEVICE: 'rxe1' }, () => pair.open().catch(failureOf)) };
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS)) {
  const outcome = await SCENARIOS[name]().catch(({ stack }) => ({ threw: stack }));
  console.log(JSON.stringify({ [name]: outcome }));
}
