import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CclError } from '@ccl/core';
import { reasonText } from '@ccl/core/internal';

const failure = (path: string, cause: unknown) =>
  new CclError('UNAVAILABLE', `cannot write the log ${path}: ${reasonText(cause)}`, { cause });

interface Log {
  append(bytes: Buffer): void;
  close(): void;
}

/** It throws if the file cannot be made, and tells `onFailure` once if it cannot be written. */
function openLog(folder: string, rank: number, onFailure: (error: CclError) => void): Log {
  const path = join(folder, `rank-${rank}.log`);
  let descriptor: number | undefined;
  try {
    mkdirSync(folder, { recursive: true });
    descriptor = openSync(path, 'w');
  } catch (cause) {
    throw failure(path, cause);
  }
  const close = () => {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = undefined;
  };
  const append = (bytes: Buffer) => {
    try {
      if (descriptor !== undefined) writeFileSync(descriptor, bytes);
    } catch (cause) {
      close();
      onFailure(failure(path, cause));
    }
  };
  return { append, close };
}

/** Makes a file for each of the first ranks now, and gives what finds a rank's, or makes a newcomer's. */
export function openLogs(
  folder: string,
  ranks: number,
  onFailure: (error: CclError) => void,
): (rank: number) => Log | undefined {
  const first = Array.from({ length: ranks }, (_, rank) => openLog(folder, rank, onFailure));
  return (rank) => {
    try {
      return first[rank] ?? openLog(folder, rank, onFailure);
    } catch (error) {
      return void onFailure(error as CclError);
    }
  };
}
