import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\s*[1-9]\d{0,5}\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 999999.');
}
