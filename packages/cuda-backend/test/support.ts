import { run } from '@ccl/core';
import { absence } from '@ccl/cuda-stand-in';
import { checkCall } from '@ccl/testkit';
import { beforeEach, expect } from 'vitest';

export * from './ranks.js';

beforeEach(({ skip }) => skip(absence !== undefined, absence));

/** A driver whose every call goes through `intercept(name, proceed, args)`. */
export const intercepted = (intercept) => (driver) =>
  new Proxy(driver, {
    get:
      (_, name) =>
      (...args) =>
        intercept(name, () => driver[name](...args), args),
  });

export const checkAll = (backend, list) =>
  run(backend, async (comm) => {
    for (const call of list) await checkCall(comm, call);
  });

export const failure = (code, text) => ({ code, message: expect.stringMatching(text) });

export async function filled(comm, length, value) {
  const buffer = comm.device.alloc('i32', length);
  await buffer.write(new Int32Array(length).fill(value));
  return buffer;
}

/** The distinct values in a buffer. */
export const valuesIn = async (buffer) => [...new Set(await buffer.read())];
