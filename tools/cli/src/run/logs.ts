import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';

const failure = (path: string, cause: unknown) =>
  new CclError('UNAVAILABLE', `cannot write the log ${path}: ${reasonText(cause)}`, { cause });

/** Makes a file for each rank, and gives what appends to it. Each tells `onFailure` once if it cannot. */
export function openLogs(
  folder: string,
  ranks: number,
  onFailure: (error: CclError) => void,
): ((bytes: Buffer) => void)[] {
  return Array.from({ length: ranks }, (_, rank) => {
    const path = join(folder, `rank-${rank}.log`);
    let descriptor: number | undefined;
    try {
      mkdirSync(folder, { recursive: true });
      descriptor = openSync(path, 'w');
    } catch (cause) {
      throw failure(path, cause);
    }
    return (bytes) => {
      try {
        if (descriptor !== undefined) writeFileSync(descriptor, bytes);
      } catch (cause) {
        descriptor = undefined;
        onFailure(failure(path, cause));
      }
    };
  });
}
