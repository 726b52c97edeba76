import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { Command, Option } from 'commander';
import { type Comparison, compare } from './compare.js';
import { COLLECTIVES, cclWith, postMessage, type Setting } from './contenders.js';
import { install } from './install.js';
import { PROGRAMS } from './program-steps.js';
import { meansText, plotOf, tableOf, titleOf } from './report.js';

const SIZES = [8, 2 ** 10, 2 ** 16, 2 ** 20, 2 ** 24, 2 ** 26];

const program = new Command('peers')
  .description(
    'Installs Open MPI, MPICH and Gloo and times ccl beside them. It needs root, Debian, micromamba and an idle machine.',
  )
  .addOption(
    new Option('--operations <names...>')
      .choices(['programs', ...COLLECTIVES, 'all_to_all_v', 'ping_pong', 'scan', 'all_reduce_indices'])
      .default(['programs', ...COLLECTIVES]),
  )
  .addOption(
    new Option('--transports <names...>').choices(['tcp', 'shm', 'threads']).default(['tcp', 'shm', 'threads']),
  )
  .option('-n, --ranks <counts...>', 'processes, or threads', ['2', '4'])
  .option('--sizes <bytes...>', 'sizes', SIZES.map(String))
  .addOption(new Option('--programs <names...>').choices(PROGRAMS).default(PROGRAMS))
  .option('--busy <count>', 'unrelated processes that keep a core busy', '0')
  .option('--rounds <count>', 'how often ccl alternates with the peers', '5')
  .option('--rewrite', 'copy the input afresh before each call', false)
  .option('--plot <file>', 'write the ratios as an SVG file')
  .parse();

const flags = program.opts<{
  operations: string[];
  transports: Setting['transport'][];
  ranks: string[];
  sizes: string[];
  programs: string[];
  busy: string;
  rounds: string;
  rewrite: boolean;
  plot?: string;
}>();
const [rankCounts, sizes, rounds] = [flags.ranks.map(Number), flags.sizes.map(Number), Number(flags.rounds)];
const busy = Number(flags.busy);
if (
  ![...rankCounts.map((ranks) => ranks - 1), ...sizes, rounds, busy + 1].every(
    (count) => Number.isInteger(count) && count > 0,
  )
)
  program.error(
    'error: it needs 2 or more ranks, 1 or more rounds, sizes in whole bytes and a whole number of busy processes',
  );

install();
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, ${rounds} rounds`);
const all: Comparison[] = [];
for (const ranks of rankCounts) {
  const modes = {
    ccl: cclWith(),
    ...(ranks <= availableParallelism() && { 'ccl prepared': cclWith('--prepared') }),
    postMessage,
  };
  for (const transport of flags.transports) {
    const setting = { transport, ranks, busy, rewrite: flags.rewrite };
    if (flags.operations.includes('programs')) {
      const cases = PROGRAMS.filter((name) => flags.programs.includes(name));
      show([compare({ ...setting, operation: 'programs', cases }, { ccl: cclWith(), postMessage }, rounds)]);
    }
    const comparisons = flags.operations
      .filter((operation) => operation !== 'programs')
      .map((operation) => compare({ ...setting, operation, cases: sizes }, modes, rounds));
    if (comparisons.length > 0) show(comparisons);
    all.push(...comparisons);
  }
}
if (flags.plot && all.length > 0) writeFileSync(flags.plot, plotOf(all));

function show(comparisons: readonly Comparison[]): void {
  console.log(
    `\n### ${titleOf(comparisons[0])}\n\nGeometric means: ${meansText(comparisons)}\n\n${tableOf(comparisons)}`,
  );
}
