import { CclError } from './errors.js';
import { builtin, type Files } from './runtime.js';

/** It throws `UNAVAILABLE` in a browser. */
export function files(): Files {
  const fs = builtin('node:fs');
  if (!fs) throw new CclError('UNAVAILABLE', 'this runtime has no files');
  return fs;
}

export const utf8 = new TextEncoder();

/** Writes every byte, at `position` or else where the last write ended. */
export function writeAll(descriptor: number, bytes: Uint8Array, position?: number): void {
  for (let done = 0; done < bytes.length; )
    done += files().writeSync(
      descriptor,
      bytes,
      done,
      bytes.length - done,
      position === undefined ? null : position + done,
    );
}
