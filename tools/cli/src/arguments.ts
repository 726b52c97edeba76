import { InvalidArgumentError } from 'commander';

const UNITS = ['', 'k', 'm', 'g'];

/** `4096`, `64k`, `64M`, `64MB` or `64 MiB`. As in nccl-tests, every unit is a power of 1024. */
export function parseSize(text: string): number {
  const parts = /^(\d+(?:\.\d+)?) *(?:([kmg])i?)?b?$/.exec(text.trim().toLowerCase());
  const bytes = parts ? Number(parts[1]) * 1024 ** UNITS.indexOf(parts[2] ?? '') : NaN;
  if (!Number.isSafeInteger(bytes))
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
