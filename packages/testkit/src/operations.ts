import type { Operation } from './oracle/oracle.js';

// What an operation's name says about its arguments. Core's own tables are under test, so none of this comes from them.

/** Whether its blocks may differ in length. */
export const isUneven = (operation: Operation): boolean => /VC?$/.test(operation);

/** Whether its receivers learn their counts, so that it cannot be prepared. */
export const isLearned = (operation: Operation): boolean => /^(allToAll|allGather|gather|scatter)V$/.test(operation);

export const isReduction = (operation: Operation): boolean => /reduce|scan/i.test(operation);

/** Whether an input holds a block for each rank. */
export const dividesInput = (operation: Operation): boolean => /scatter|ToAll/i.test(operation);

/** Whether a call of it has `counts`. */
export const hasCounts = (operation: Operation): boolean => /scatterV/i.test(operation);

/** Whether a call of it has a `matrix`. */
export const hasMatrix = (operation: Operation): boolean => /^allToAllV/.test(operation);
