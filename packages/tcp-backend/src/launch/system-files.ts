import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The text of a file in /proc or /sys, or none if it cannot be read. Other systems have no such files, and Linux refuses
 * those of other users and containers, and the unused entries of a table.
 */
export function textOf(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8').trim();
  } catch {
    return '';
  }
}
