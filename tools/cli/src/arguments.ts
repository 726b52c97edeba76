import { DTYPES, parseBytes } from '@ccl/core/internal';
import { ENGINES, TRANSPORTS } from '@ccl/tcp-backend/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';

export function parseSize(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined)
    throw new InvalidArgumentError('It must be a whole number of bytes, such as 4096, 64K or 1GiB.');
  return bytes;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of ${least} or more.`);
  };
}

/** Takes a choice in any letter case, with or without its underscores. */
export function oneOf<T extends string>(choices: readonly T[]): (text: string) => T {
  const plain = (text: string) => text.toLowerCase().replaceAll(/[\s_-]/g, '');
  return (text) => {
    const choice = choices.find((each) => plain(each) === plain(text));
    if (choice === undefined) throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
    return choice;
  };
}

export const choice = <T extends string>(flags: string, text: string, choices: readonly T[]): Option =>
  new Option(flags, `${text}: ${choices.join(', ')}`).argParser(oneOf(choices));

const NCCL_DTYPES = new Map(
  Object.entries({ half: 'f16', bfloat16: 'bf16', float: 'f32', double: 'f64', int: 'i32', char: 'i8' }),
);

/** A dtype's own name, for its name in nccl-tests or that of a typed array, such as `half` or `uint8`. */
export const ownDtypeName = (name: string): string =>
  NCCL_DTYPES.get(name) ?? name.replace(/^(u)int|^(i)nt|^(f)loat/, '$1$2$3');

export function dtypeOption(...more: string[]): Option {
  const choices = [...DTYPES, ...more];
  return choice('-d, --datatype <dtype>', 'the elements', choices)
    .argParser((text) => oneOf(choices)(ownDtypeName(text.trim().toLowerCase())))
    .default('f32');
}

export const linkOptions = (command: Command): Command =>
  command
    .addOption(choice('--transport <name>', 'the links', TRANSPORTS))
    .addOption(choice('--engine <name>', 'the engine', ENGINES));
