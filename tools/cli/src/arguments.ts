import { parseBytes } from '@ccl/core/backend';
import { InvalidArgumentError, Option } from 'commander';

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
