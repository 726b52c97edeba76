import type { Report, Task } from './rank.js';
import type { Thrown } from './thrown.js';

/** What a web worker posts, as the `ccl` of a message. It holds its lock from when it is `alive` until it stops. */
export type Word = 'alive' | { readonly uncaught: Thrown } | Report;

export const lockOf = ({ handle }: Task): string => `ccl ${handle.id} worker ${handle.rank}`;
