/**
 * Makes `instanceof` hold for the instances of the same class in another copy of this package. A program that is bundled
 * for a web worker has one copy, and the worker that loads it has another.
 */
export function recogniseCopies(Class: abstract new (...args: never[]) => object, name: string): void {
  const mark = Symbol.for(`@ccl/core/${name}`);
  Object.defineProperty(Class.prototype, mark, { value: true });
  Object.defineProperty(Class, Symbol.hasInstance, {
    value(this: object, value: unknown): boolean {
      if (this !== Class) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === 'object' && value !== null && mark in value;
    },
  });
}
