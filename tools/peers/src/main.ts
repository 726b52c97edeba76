import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { Command, Option } from 'commander';
import { type Comparison, compare } from './compare.js';
import { COLLECTIVES } from './contenders.js';
import { install } from './install.js';
import { meansText, plotOf, tableOf, titleOf } from './report.js';

const SIZES = [8, 2 ** 10, 2 ** 16, 2 ** 20, 2 ** 24, 2 ** 26];

const program = new Command('peers')
  .description(
    'Installs Open MPI, MPICH and Gloo and times ccl beside them. It needs root, Debian, micromamba and an idle machine.',
  )
  .addOption(
    new Option('--operations <names...>').choices([...COLLECTIVES, 'all_to_all_v', 'ping_pong']).default(COLLECTIVES),
  )
  .addOption(new Option('--transports <names...>').choices(['tcp', 'shm']).default(['tcp', 'shm']))
  .option('-n, --ranks <counts...>', 'processes', ['2', '4'])
  .option('--sizes <bytes...>', 'sizes', SIZES.map(String))
  .option('--rounds <count>', 'how often ccl alternates with the peers', '5')
  .option('--rewrite', 'copy the input afresh before each call', false)
  .option('--plot <file>', 'write the ratios as an SVG file')
  .parse();

const flags = program.opts<{
  operations: string[];
  transports: ('tcp' | 'shm')[];
  ranks: string[];
  sizes: string[];
  rounds: string;
  rewrite: boolean;
  plot?: string;
}>();
const [rankCounts, sizes, rounds] = [flags.ranks.map(Number), flags.sizes.map(Number), Number(flags.rounds)];
if (![...rankCounts.map((ranks) => ranks - 1), ...sizes, rounds].every((count) => Number.isInteger(count) && count > 0))
  program.error('error: it needs 2 or more ranks, 1 or more rounds, and sizes in whole bytes');

install();
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, ${rounds} rounds`);
const all: Comparison[] = [];
for (const ranks of rankCounts) {
  const modes = { ccl: [], ...(ranks <= availableParallelism() && { 'ccl prepared': ['--prepared'] }) };
  for (const transport of flags.transports) {
    const comparisons = flags.operations.map((operation) =>
      compare({ operation, transport, ranks, sizes, rewrite: flags.rewrite }, modes, rounds),
    );
    console.log(
      `\n### ${titleOf(comparisons[0])}\n\nGeometric means: ${meansText(comparisons)}\n\n${tableOf(comparisons)}`,
    );
    all.push(...comparisons);
  }
}
if (flags.plot) writeFileSync(flags.plot, plotOf(all));
