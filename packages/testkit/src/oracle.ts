/**
 * The oracle alone, for programs that do not have fast-check.
 *
 * @module testkit/oracle
 */

export { difference } from './oracle/arrays.js';
export { type Collective, type Expectation, type Operation, oracle } from './oracle/oracle.js';
