import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';

const [mode, ...rest] = process.argv.slice(2);
const forever = () => setInterval(() => {}, 1000);

const MODES = {
  async sum(comm) {
    const { output } = await comm.allReduce(Int32Array.of(comm.rank + 1));
    console.log(`sum ${output[0]} ${JSON.stringify(rest)}`);
    process.stderr.write('no line end');
  },
  async exit(comm) {
    if (comm.rank === 1) process.exit(7);
    await comm.barrier();
  },
  async outlive(comm) {
    if (comm.rank === 1) process.exit(7);
    await comm.shrink();
    await new Promise((resolve) => setTimeout(resolve, 3300));
    console.log('alive');
  },
  async hang(comm) {
    process.on('SIGTERM', () => {});
    await comm.barrier();
    if (comm.rank === 1) process.kill(process.pid, 'SIGKILL');
    forever();
  },
  async signal(comm) {
    process.on('SIGINT', () => {
      console.log('interrupted');
      process.exit(130);
    });
    await comm.barrier();
    if (comm.rank === 0) console.log('ready');
    forever();
  },
};

await run(tcp(), MODES[mode]).catch((error) => {
  if (mode !== 'hang') throw error;
  forever();
});
