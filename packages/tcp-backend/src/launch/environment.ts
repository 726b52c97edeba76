import { CclError } from '@ccl/core';
import { checkChoice, checkInteger } from '@ccl/core/internal';

/** Environment variables as people set them: spaces and letter case do not count, and an empty one is not set. */
export class Environment {
  constructor(private readonly variables: Readonly<Record<string, string | undefined>>) {}

  text(name: string): string | undefined {
    return this.variables[name]?.trim() || undefined;
  }

  integer(name: string, least: number, most?: number): number | undefined {
    const text = this.text(name);
    return text === undefined
      ? undefined
      : checkInteger(name, /^\+?\d+$/.test(text) ? Number(text) : text, least, most);
  }

  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : checkChoice(name, text.toLowerCase(), choices);
  }

  flag(name: string): boolean {
    return ['1', 'true', 'yes'].includes(this.choice(name, ['1', 'true', 'yes', '0', 'false', 'no']) ?? '0');
  }
}

export const startUpError = (message: string, ranks: readonly number[] = []) =>
  new CclError('RENDEZVOUS', message, { ranks });
