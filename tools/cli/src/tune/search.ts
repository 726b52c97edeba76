import type { Communicator } from '@ccl/core';
import { eligibleAlgorithms, type Pattern, type TunedRule } from '@ccl/core/internal';
import { type TcpOptions, type Tuning, tcp } from '@ccl/tcp-backend';
import { TILE_SIZES, thisMachine } from '@ccl/tcp-backend/internal';
import { blocksOf, OPERATION_NAMES, type OperationName, shapeOf } from '../operations.js';
import { sizeText } from '../size-text.js';
import { geometricMean } from '../statistics.js';
import { race } from './race.js';

const TILES = TILE_SIZES.filter((bytes) => bytes >= 2 ** 14);
/** A smaller gain than this is as likely to be noise. */
const WORTH = 0.95;

export interface Search extends Pick<TcpOptions, 'transport' | 'engine'> {
  readonly sizes: readonly number[];
}

type Say = (line: string) => void;

/** Opens the job once with each tuning. */
async function withJobs<T>(
  { transport, engine }: Search,
  tunings: Omit<Tuning, 'version'>[],
  use: (comms: Communicator[]) => Promise<T>,
): Promise<T> {
  const comms: Communicator[] = [];
  try {
    for (const tuning of tunings)
      comms.push(...(await tcp({ transport, engine, tuning: { version: 1, ...tuning } }).open()));
    return await use(comms);
  } catch (error) {
    for (const comm of comms) comm.abort(error);
    throw error;
  } finally {
    await Promise.allSettled(comms.map((comm) => comm.close()));
  }
}

/** The index of the best, which is the first unless another is clearly better. */
const bestOf = (shares: readonly number[]) => (Math.min(...shares) < WORTH ? shares.indexOf(Math.min(...shares)) : 0);

/** Undefined keeps the default. */
async function findTile(search: Search, say: Say): Promise<number | undefined> {
  // Smaller messages fit in one tile of most sizes, and larger ones take long to say the same.
  const sizes = search.sizes.filter((size) => size > 2 ** 16 && size <= 2 ** 24).slice(-3);
  if (sizes.length === 0) return undefined;
  const tiles = [undefined, ...TILES];
  const tunings = tiles.map((tileBytes) => ({ tileBytes }));
  const races: number[][] = [];
  await withJobs(search, tunings, async (comms) => {
    const runners = comms.map((comm) => ({ comm, algorithm: 'auto' }) as const);
    for (const operation of ['all_reduce', 'all_to_all'])
      for (const size of sizes) races.push(await race(runners, operation, size));
  });
  const shares = tiles.map((_, index) => geometricMean(races.map((each) => each[index])));
  const texts = TILES.map((tile, index) => `${sizeText(tile)} ${shares[index + 1].toFixed(2)}`);
  say(`# time with each tile size, as a share of the default's: ${texts.join(', ')}`);
  return tiles[bestOf(shares)];
}

/** `comms` are the untuned job, and those in which a direct all-reduce is whole and divided. */
async function findRules(
  [plain, whole, divided]: Communicator[],
  operation: OperationName | 'barrier',
  search: Search,
  say: Say,
) {
  const pattern: Pattern = operation === 'barrier' ? operation : shapeOf(operation).call;
  const choices = eligibleAlgorithms(pattern).flatMap((algorithm) =>
    (pattern === 'allReduce' && algorithm === 'direct' ? [false, true] : [false]).map((divide) => ({
      algorithm,
      divide,
    })),
  );
  const runners = choices.map(({ algorithm, divide }) => ({ comm: divide ? divided : whole, algorithm }));
  const sizes = operation === 'barrier' ? [0] : search.sizes;
  const blockBytes = (size: number) =>
    operation === 'barrier' ? 0 : 4 * blocksOf(operation, 'f32', plain.size, size).count;
  const rules: TunedRule[] = [];
  let kept = 0;
  for (const [index, size] of sizes.entries()) {
    const [, ...shares] = await race([{ comm: plain, algorithm: 'auto' }, ...runners], operation, size);
    const least = Math.min(...shares);
    if (index === 0 || least < WORTH * shares[kept]) kept = shares.indexOf(least);
    const { algorithm, divide } = choices[kept];
    say(
      `${operation.padEnd(15)}${sizeText(size).padStart(9)}  ${`${algorithm}${divide ? ', divided' : ''}`.padEnd(16)}${(1 / least).toFixed(2)}`,
    );
    // A rule holds until midway to the next size.
    const upToBytes =
      index + 1 < sizes.length ? Math.floor(Math.sqrt(blockBytes(size) * blockBytes(sizes[index + 1]))) : undefined;
    const last = rules.at(-1);
    if (last && ((last.algorithm === algorithm && Boolean(last.divide) === divide) || last.upToBytes === upToBytes))
      rules.pop();
    rules.push({ upToBytes, algorithm, ...(divide && { divide }) });
  }
  return [pattern, rules] as const;
}

/** Measures this job. Only rank 0 prints, and only it gets the result. */
export async function tune(search: Search): Promise<Tuning | undefined> {
  const { rank, ...job } = await withJobs(search, [{}], async ([comm]) => {
    // A launcher's local ranks may not follow the hosts as tcp() counts them, where each container is one.
    const all = await comm.allGatherObject({ transports: comm.info.transports, host: thisMachine().host });
    const transports = [...new Set(all.flatMap((each) => each.transports))].sort();
    return { rank: comm.rank, ranks: comm.size, hosts: new Set(all.map(({ host }) => host)).size, transports };
  });
  if (job.ranks === 1) throw new Error('there is nothing to tune in a job of one rank. Give -n, or use a launcher.');
  const say: Say = (line) => rank === 0 && console.log(line);
  const tileBytes = await findTile(search, say);
  say("# operation, size, the choice, and the time of untuned 'auto' over the best algorithm's");
  const forced = [false, true].map((divide) => ({
    tileBytes,
    rules: { allReduce: [{ algorithm: 'direct', divide } as const] },
  }));
  const rules = await withJobs(search, [{ tileBytes }, ...forced], async (comms) => {
    const found = [];
    for (const operation of [...OPERATION_NAMES, 'barrier' as const])
      found.push(await findRules(comms, operation, search, say));
    return Object.fromEntries(found);
  });
  return rank === 0 ? { version: 1, ...job, tileBytes, rules } : undefined;
}
