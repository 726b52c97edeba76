import type { Inspector } from '../backend/inspector.js';

type Method = (...args: never[]) => unknown;

/** The same function, which first tells the inspector that the program is calling it. */
export function announced<F extends Method>(
  method: F,
  inspectorOf: (target: ThisParameterType<F>) => Inspector | undefined,
): F {
  return function announce(this: ThisParameterType<F>, ...args: never[]) {
    inspectorOf(this)?.enter(announce);
    return method.apply(this, args);
  } as F;
}

/** Fills an empty subclass with {@link announced} forms of its parent's methods, so that the parent pays nothing. */
export function announceMethods<T extends object>(
  { prototype }: { prototype: T },
  inspectorOf: (target: T) => Inspector | undefined,
): void {
  const parent = Object.getPrototypeOf(prototype);
  for (const name of Object.getOwnPropertyNames(parent).filter((name) => name !== 'constructor'))
    Object.defineProperty(prototype, name, {
      value: announced<(this: T) => unknown>(parent[name], inspectorOf),
      writable: true,
      configurable: true,
    });
}
