import type { Plan } from '@ccl/core/backend';
import { blocksFor, type Pattern } from '@ccl/core/internal';
import { isReduction } from '../operations.js';
import { Machine } from './machine.js';
import { Cell, PlanError } from './memory.js';
import { inAnyOrder, type Layout, specify, symbol } from './specification.js';

/** Every rank's plan for one call, and what they must achieve. */
export interface Verification {
  readonly pattern: Pattern;
  /** One for each rank. */
  readonly plans: readonly Plan[];
  readonly root?: number;
  /** Set for the plans of an exclusive scan, and for those of an all-to-all in place. */
  readonly variant?: 'exclusive' | 'inPlace' | undefined;
  /** Accept a sum in any order, as long as every rank gets the same. */
  readonly anyOrder?: boolean;
  /** The lengths to try, in tiles. The defaults overfill the queues and leave parts ragged and empty. */
  readonly counts?: readonly number[];
}

/**
 * Runs all ranks' plans on symbols, in place and out, with reply marks used and ignored. It throws a `PlanError` unless
 * every output is exactly the expression that the operation defines, with no read of unwritten memory, no race between
 * lanes, no tile left over and no deadlock at the least queue depth.
 */
export function verifyPlans(verification: Verification): void {
  const { pattern, plans, variant } = verification;
  const size = plans.length;
  const usesParts = plans.some(({ lanes }) => lanes.some(({ steps }) => steps.some(({ block }) => block > 1)));
  const defaults =
    pattern === 'barrier'
      ? [0]
      : pattern === 'allReduce' && usesParts
        ? [size - 1, 2 * size + Math.ceil(size / 2)]
        : [0, 3];
  const hasReplies = plans.some(({ lanes }) =>
    lanes.some(({ steps }) => steps.some(({ to }) => to.some((operand) => 'replyTo' in operand))),
  );
  const placings = pattern === 'allToAll' ? [variant === 'inPlace'] : [false, true];
  for (const count of verification.counts ?? defaults) {
    for (const inPlace of count === 0 ? [false] : placings) {
      for (const useReplies of hasReplies ? [false, true] : [false]) {
        try {
          verifyOnce(verification, count, inPlace, useReplies);
        } catch (error) {
          if (!(error instanceof PlanError)) throw error;
          const setting = `${count} tiles${inPlace ? ', in place' : ''}${useReplies ? ', replies used' : ''}`;
          throw new PlanError(`${pattern} on ${size} ranks (${setting}): ${error.message}`);
        }
      }
    }
  }
}

function buffersFor({ inputLength, output, inPlace }: Layout, rank: number, isInPlace: boolean) {
  const cells = (name: string, length: number) =>
    Array.from({ length }, (_, index) => new Cell(`${name}[${index}]`, undefined));
  const both = isInPlace && inPlace ? cells('buffer', Math.max(inputLength, output.length)) : undefined;
  const [inputAt, outputAt] = inPlace ?? [0, 0];
  const input = both?.slice(inputAt, inputAt + inputLength) ?? cells('input', inputLength);
  for (const [index, cell] of input.entries()) cell.value = symbol(rank, index);
  return { input, output: both?.slice(outputAt, outputAt + output.length) ?? cells('output', output.length) };
}

function verifyOnce(
  { pattern, plans, root = 0, anyOrder, variant }: Verification,
  count: number,
  inPlace: boolean,
  useReplies: boolean,
): void {
  const size = plans.length;
  const layouts = plans.map((_, rank) => specify(pattern, rank, size, root, count, variant));
  const buffers = layouts.map((layout, rank) => buffersFor(layout, rank, inPlace));
  const machine = new Machine(plans, blocksFor(pattern, count, size), buffers, {
    reduces: pattern !== 'barrier' && isReduction(pattern),
    useReplies,
  });
  machine.run();

  layouts.forEach(({ output }, rank) => {
    output.forEach((due, index) => {
      const { value = 'unwritten' } = buffers[rank].output[index];
      const same = pattern === 'allReduce' ? buffers[0].output[index].value : value;
      if (anyOrder ? value === same && inAnyOrder(value) === inAnyOrder(due) : value === due) return;
      throw new PlanError(`rank ${rank}'s output[${index}] is ${value}, not ${value === same ? due : same}`);
    });
    const unheard = pattern === 'barrier' ? plans.findIndex((_, other) => !machine.hasHeard(rank, other)) : -1;
    if (unheard >= 0) throw new PlanError(`rank ${rank} can leave before rank ${unheard} arrives`);
  });
}
