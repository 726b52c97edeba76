import type { Device } from '../data/buffer.js';
import type { Backend } from './communicator.js';

/** The command and the script that it runs may each have a copy of this package. */
const KEY = Symbol.for('@ccl/core/stand-in');

/** Makes `tcp()` and `cuda()` open this backend in place of their own, as `ccl replay` does. */
export function setStandIn(backend: Backend): void {
  Reflect.set(globalThis, KEY, backend);
}

export const standIn = <D extends Device>(): Backend<D> | undefined => Reflect.get(globalThis, KEY);
