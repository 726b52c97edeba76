// What differs between Node and a browser. Nothing here is imported, so a bundler has nothing to resolve.

import { CclError } from '@ccl/core';

/** Set in Node, and in the runtimes that stand in for it. */
export const node: NodeJS.Process | undefined =
  typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined;

/** Only a browser's main thread may not call `Atomics.wait`. */
export const mayBlock = node !== undefined || 'DedicatedWorkerGlobalScope' in globalThis;

export const parallelism = (): number =>
  node ? node.getBuiltinModule('node:os').availableParallelism() : navigator.hardwareConcurrency;

/** Throws `UNAVAILABLE` unless threads can share memory here. */
export function checkAvailable(): void {
  if (!node && globalThis.crossOriginIsolated === false) {
    const headers = '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"';
    const remedy = `Serve it and its workers' scripts from HTTPS or localhost, with the headers ${headers}.`;
    throw new CclError(
      'UNAVAILABLE',
      `threads need shared memory, and this page is not cross-origin isolated. ${remedy}`,
    );
  }
  const missing = !globalThis.WebAssembly ? 'WebAssembly' : !globalThis.Atomics?.waitAsync && 'Atomics.waitAsync';
  if (missing) throw new CclError('UNAVAILABLE', `threads need ${missing}, which this runtime lacks`);
}
