import { writeFileSync } from 'node:fs';
import { type Algorithm, CclError, type DType, type ReduceOp } from '@ccl/core';
import { ALGORITHMS, accumulatorOf, algorithmsFor, REDUCE_OPS, read, reasonText, writeTrace } from '@ccl/core/internal';
import { type Library, parseTopology, type Topology } from '@ccl/inprocess';
import { Command, InvalidArgumentError, Option } from 'commander';
import { choice, dtypeOption, oneOf, wholeNumber } from '../arguments.js';
import { type FitFlags, fitLogs } from '../fit/command.js';
import { shapeOf } from '../operations.js';
import { sizesOf, withSizeFlags } from '../sizes.js';
import { tableOf } from '../table.js';
import { callOf, clusterOf, likeOf, SIMULATED_NAMES, type SimulatedName } from './predict.js';
import { COLUMNS, cellsOf, predictRow, type Row } from './rows.js';

type Requested = Algorithm | 'auto';

interface Flags extends Partial<FitFlags> {
  readonly topology?: string;
  readonly skew?: number;
  readonly datatype: DType;
  readonly op: ReduceOp;
  readonly root: number;
  readonly algorithm: (Requested | 'all')[];
  readonly trace?: string;
  readonly html?: string;
}

function topologyOf(name: string): Topology {
  try {
    return parseTopology(read.file(name));
  } catch (error) {
    const isPath = /[./\\]/.test(name);
    if (!isPath && !(error instanceof CclError)) return { preset: name };
    throw new CclError(error instanceof CclError ? error.code : 'INVALID_ARGUMENT', `${name}: ${reasonText(error)}`);
  }
}

const LIBRARY_NAMES: Record<Library, string> = { ccl: 'ccl', nccl: 'NCCL' };
const BENCH_SKEW = 2;

function parseSkew(text: string): number {
  if (/^\d*\.?\d+$/.test(text.trim()) && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 100, with a decimal point and no comma.');
}

async function sim(named: SimulatedName | undefined, flags: Flags, command: Command): Promise<void> {
  const operation = named ?? flags.operation;
  const topology = flags.topology === undefined ? undefined : topologyOf(flags.topology);
  if (flags.fit) return fitLogs({ ...flags, fit: flags.fit, operation }, topology);
  if (flags.out !== undefined) command.error('error: --out is for --fit');
  if (!operation) command.error("error: missing required argument 'operation'");
  if (!topology) command.error("error: required option '--topology <name|file>' not specified");
  if (flags.skew !== undefined && operation !== 'all_to_all_v') command.error('error: --skew is for all_to_all_v');
  return simulate(operation, topology, flags, command);
}

async function simulate(operation: SimulatedName, given: Topology, flags: Flags, command: Command): Promise<void> {
  const others = Object.entries(given).filter(([key]) => !flags.nodes || !/^\s*nodes\s*$/i.test(key));
  const topology = { ...Object.fromEntries(others), ...(flags.nodes && { nodes: flags.nodes }) };
  const cluster = clusterOf(topology, flags.ranks, flags.library ?? 'ccl');
  const all = callOf(operation) === 'send' ? (['direct'] as const) : algorithmsFor(shapeOf(likeOf(operation)).call);
  const algorithms = flags.algorithm.flatMap((each): readonly Requested[] => (each === 'all' ? all : [each]));
  const skew = operation === 'all_to_all_v' ? (flags.skew ?? BENCH_SKEW) : undefined;
  const settings = { operation, dtype: flags.datatype, op: flags.op, root: flags.root, skew };
  const { ranks, nodes, name } = cluster.model;
  const where = `${ranks} ${ranks === 1 ? 'rank' : 'ranks'} on ${nodes} × ${JSON.stringify(name)}`;
  const title = `${operation}${skew === undefined ? '' : ` with skew ${skew}`}, ${where}`;
  const how = cluster.library === 'ccl' ? 'as f32' : 'as they are';
  const whose =
    flags.library || accumulatorOf(flags.datatype, 'sum') !== flags.datatype
      ? ` They are those of ${LIBRARY_NAMES[cluster.library]}, which sends partial sums of small floats ${how}.`
      : '';
  const table = tableOf(COLUMNS);
  const rows: Row[] = [];
  for (const size of sizesOf(command)) {
    for (const algorithm of algorithms) {
      const row = await predictRow(cluster, { ...settings, algorithm }, size);
      if (rows.push(row) === 1 && !flags.json)
        console.log(`# ${title}. These times are modelled, not measured.${whose}\n${table.head}`);
      console.log(flags.json ? JSON.stringify(row.figures) : table.row(cellsOf(row)));
    }
  }
  if (!flags.trace && !flags.html) return;
  const [drawn] = rows.slice(-algorithms.length).sort((a, b) => a.figures.us - b.figures.us);
  const trace = await drawn.trace();
  if (flags.trace) writeTrace(flags.trace, trace);
  if (!flags.html) return;
  const page = (await import('./page.js')).pageOf({ title, whose, rows, drawn, trace });
  try {
    writeFileSync(flags.html, page);
  } catch (error) {
    command.error(`ccl: cannot write the page: ${reasonText(error)}`);
  }
}

const REQUESTS = ['auto', ...ALGORITHMS, 'all'] as const;

export const simCommand = withSizeFlags(new Command('sim'))
  .description("predict a collective's times on a cluster, without the cluster, or fit a topology to measured times")
  .argument('[operation]', SIMULATED_NAMES.join(', '), oneOf(SIMULATED_NAMES))
  .option(
    '--topology <name|file>',
    'dgx-a100, dgx-h100, pcie, ethernet, or a JSON file; with --fit, where to start from',
  )
  .option('--nodes <count>', "how many nodes (default: the file's, or as many as the ranks fill)", wholeNumber(1))
  .option(
    '-n, --ranks <count>',
    'how many ranks, spread evenly over the nodes (default: one on each device)',
    wholeNumber(1),
  )
  .addOption(dtypeOption())
  .addOption(choice('-o, --op <op>', 'the reduction', REDUCE_OPS).default('sum'))
  .option('-r, --root <rank>', 'the root', wholeNumber(0), 0)
  .option(
    '--algorithm <list>',
    `one or several to compare: ${REQUESTS.join(', ')}`,
    (list) => list.split(',').map(oneOf(REQUESTS)),
    ['auto'],
  )
  .option(
    '--skew <exponent>',
    `rank r gets a share of 1/(r+1)^skew in all_to_all_v (default: ${BENCH_SKEW}, as in ccl bench)`,
    parseSkew,
  )
  .addOption(
    choice('--library <name>', "whose times are meant, by default ccl's or with --fit the log's", ['ccl', 'nccl']),
  )
  .option('--fit <logs...>', 'fit a topology to what nccl-tests or ccl bench printed')
  .addOption(
    new Option('--operation <name>', 'the operation, for a log that does not say').argParser(oneOf(SIMULATED_NAMES)),
  )
  .option('--out <file>', 'where --fit writes the topology')
  .option('--json', 'print one object a line')
  .option('--trace <file>', 'write the quickest call of the last size as a trace for Perfetto')
  .option('--html <file>', "write a page with the table, and that call's timeline and traffic")
  .addHelpText('after', '\nExample:\n  ccl sim all_reduce --topology dgx-a100 --nodes 2 -b 8 -e 1G -f 2')
  .action(sim);
