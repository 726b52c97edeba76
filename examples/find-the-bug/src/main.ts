// Prints the smallest failing case that fast-check finds for each faulty program.

import fc from 'fast-check';
import { BUGS } from './bugs.js';

for (const [name, { faulty, fixed }] of Object.entries(BUGS)) {
  const { counterexample, errorInstance } = await fc.check(faulty, { numRuns: 1000 });
  const found = counterexample
    ? `fails on simulator(${JSON.stringify(counterexample[0])})\n  ${errorInstance}`
    : 'was not caught';
  await fc.assert(fixed, { numRuns: 1000 });
  console.log(`${name} ${found}\n  Once it is fixed, it passes 1,000 runs.\n`);
}
