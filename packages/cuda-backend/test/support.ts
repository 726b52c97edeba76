import { run } from '@ccl/core';
import { cudaOn, TestDriver } from '@ccl/cuda-backend/internal';
import { checkCall } from '@ccl/testkit';

/** A backend on test drivers, a new one for each `open`. `wrap` may stand between them. */
export function onTestDriver(devices, options = {}, wrap = (driver) => driver) {
  const drivers = [];
  const load = () => {
    drivers.push(new TestDriver({ devices: Math.max(...devices) + 1, ...options }));
    return wrap(drivers.at(-1));
  };
  return {
    backend: cudaOn(load, { devices, timeoutMs: 20_000 }),
    drivers,
    leaks: () => drivers.flatMap(({ live }) => [...live.values()]),
  };
}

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
