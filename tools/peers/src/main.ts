import { cpus } from 'node:os';
import { Command, Option } from 'commander';
import { compare, geometricMean } from './compare.js';
import { install } from './install.js';

const SIZES = [8, 2 ** 10, 2 ** 16, 2 ** 20, 2 ** 24, 2 ** 26];
const OPERATIONS = ['all_reduce', 'all_gather', 'reduce_scatter', 'broadcast', 'all_to_all'];

const program = new Command('peers')
  .description(
    'Installs Open MPI, MPICH and Gloo and times ccl beside them. It needs root, Debian, micromamba and an idle machine.',
  )
  .addOption(new Option('--operations <names...>').choices(OPERATIONS).default(['all_reduce']))
  .addOption(new Option('--transports <names...>').choices(['tcp', 'shm']).default(['tcp', 'shm']))
  .option('-n, --ranks <count>', 'processes', '2')
  .option('--rounds <count>', 'how often ccl alternates with each peer', '5')
  .option('--rewrite', 'copy the input afresh before each call', false)
  .option('--prepared', 'have ccl use prepare() and start()', false)
  .parse();

const flags = program.opts<{
  operations: string[];
  transports: ('tcp' | 'shm')[];
  ranks: string;
  rounds: string;
  rewrite: boolean;
  prepared: boolean;
}>();
const [ranks, rounds] = [Number(flags.ranks), Number(flags.rounds)];
if (![ranks - 1, rounds].every((count) => Number.isInteger(count) && count > 0))
  program.error('error: it needs 2 or more ranks and 1 or more rounds');

install();
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, ${ranks} processes, ${rounds} rounds`,
);
for (const transport of flags.transports) {
  const means = flags.operations.map((operation) => {
    const setting = {
      operation,
      transport,
      ranks,
      sizes: SIZES,
      rewrite: flags.rewrite,
      flags: flags.prepared ? ['--prepared'] : [],
    };
    const { table, mean } = compare(setting, rounds);
    console.log(`\n${operation} over ${transport}: ${mean.toFixed(2)}×\n\n${table}`);
    return mean;
  });
  console.log(`\nGeometric mean over ${transport}: ${geometricMean(means).toFixed(2)}×`);
}
