import { writeFileSync } from 'node:fs';
import { type Algorithm, CclError, type DType, type ReduceOp } from '@ccl/core';
import { ALGORITHMS, algorithmsFor, REDUCE_OPS, read, reasonText, writeTrace } from '@ccl/core/internal';
import { model, parseTopology, type Topology } from '@ccl/inprocess';
import { Command } from 'commander';
import { choice, dtypeOption, oneOf, wholeNumber } from '../arguments.js';
import { OPERATION_NAMES, type OperationName, shapeOf } from '../operations.js';
import { sizesOf, withSizeFlags } from '../sizes.js';
import { tableOf } from '../table.js';
import { COLUMNS, cellsOf, predictRow, type Row } from './rows.js';

type Requested = Algorithm | 'auto';

interface Flags {
  readonly topology: string;
  readonly nodes?: number;
  readonly ranks?: number;
  readonly datatype: DType;
  readonly op: ReduceOp;
  readonly root: number;
  readonly algorithm: (Requested | 'all')[];
  readonly json?: boolean;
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

async function simulate(operation: OperationName, flags: Flags, command: Command): Promise<void> {
  const given = topologyOf(flags.topology);
  const others = Object.entries(given).filter(([key]) => !flags.nodes || !/^\s*nodes\s*$/i.test(key));
  const cluster = model({
    topology: { ...Object.fromEntries(others), ...(flags.nodes && { nodes: flags.nodes }) },
    ranks: flags.ranks,
  });
  const algorithms = flags.algorithm.flatMap((each): readonly Requested[] =>
    each === 'all' ? algorithmsFor(shapeOf(operation).call) : [each],
  );
  const settings = { operation, dtype: flags.datatype, op: flags.op, root: flags.root };
  const where = `${cluster.ranks} ${cluster.ranks === 1 ? 'rank' : 'ranks'} on ${cluster.nodes} × ${JSON.stringify(cluster.name)}`;
  const title = `${operation}, ${where}`;
  const table = tableOf(COLUMNS);
  const rows: Row[] = [];
  for (const size of sizesOf(command)) {
    for (const algorithm of algorithms) {
      const row = predictRow(cluster, { ...settings, algorithm }, size);
      if (rows.push(row) === 1 && !flags.json)
        console.log(`# ${title}. These times are modelled, not measured.\n${table.head}`);
      console.log(flags.json ? JSON.stringify(row.figures) : table.row(cellsOf(row)));
    }
  }
  if (!flags.trace && !flags.html) return;
  const [drawn] = rows.slice(-algorithms.length).sort((a, b) => a.figures.us - b.figures.us);
  const trace = drawn.trace();
  if (flags.trace) writeTrace(flags.trace, trace);
  if (!flags.html) return;
  const page = (await import('./page.js')).pageOf({ title, rows, drawn, trace });
  try {
    writeFileSync(flags.html, page);
  } catch (error) {
    command.error(`ccl: cannot write the page: ${reasonText(error)}`);
  }
}

const REQUESTS = ['auto', ...ALGORITHMS, 'all'] as const;

export const simCommand = withSizeFlags(new Command('sim'))
  .description("predict a collective's times on a cluster, without the cluster")
  .argument('<operation>', OPERATION_NAMES.join(', '), oneOf(OPERATION_NAMES))
  .requiredOption('--topology <name|file>', 'dgx-a100, dgx-h100, pcie, ethernet, or a JSON file')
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
  .option('--json', 'print one object a line')
  .option('--trace <file>', 'write the quickest call of the last size as a trace for Perfetto')
  .option('--html <file>', "write a page with the table, and that call's timeline and traffic")
  .addHelpText('after', '\nExample:\n  ccl sim all_reduce --topology dgx-a100 --nodes 2 -b 8 -e 1G -f 2')
  .action(simulate);
