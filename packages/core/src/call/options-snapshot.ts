import type { Unchecked } from './options.js';

/**
 * The options that a collective with no list of counts was checked with, for telling quickly whether a later call has
 * the same. Each is compared by name, which the runtime compiles to a few instructions, where a loop would cost a third
 * of a call.
 */
export class OptionsSnapshot {
  private readonly names: string[] = [];
  private readonly values: Unchecked;

  constructor(options: unknown) {
    const given = (options ?? {}) as Unchecked;
    for (const name in given) this.names.push(name);
    const { output, op, dtype, root, algorithm, label, timeoutMs, signal, stream, count, stride } = given;
    this.values = { output, op, dtype, root, algorithm, label, timeoutMs, signal, stream, count, stride };
  }

  matches(options: unknown): boolean {
    const { names, values } = this;
    if (typeof options !== 'object' || options === null) return options === undefined && names.length === 0;
    const given = options as Unchecked;
    let index = 0;
    for (const name in given) if (index === names.length || name !== names[index++]) return false;
    return (
      index === names.length &&
      given.output === values.output &&
      given.op === values.op &&
      given.dtype === values.dtype &&
      given.root === values.root &&
      given.algorithm === values.algorithm &&
      given.label === values.label &&
      given.timeoutMs === values.timeoutMs &&
      given.signal === values.signal &&
      given.stream === values.stream &&
      given.count === values.count &&
      given.stride === values.stride
    );
  }
}
