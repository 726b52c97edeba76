/**
 * Properties, arbitraries, an oracle and the conformance suite.
 *
 * @module testkit
 */

export { type CallConstraints, calls, countMatrices, dtypes, values } from './arbitraries.js';
export { type Call, type CallStyle, checkCall } from './call.js';
export { type ConformanceOptions, type ConformanceTest, conformance } from './conformance/suite.js';
export * from './oracle.js';
export { type ProgramOptions, programProperty } from './programs/property.js';
export { expectSameBits } from './programs/same-bits.js';
export { type FaultConstraints, faults, type Scenario, schedules } from './programs/scenarios.js';
export { PlanError } from './verifier/memory.js';
export { type Verification, verifyPlans } from './verifier/verify.js';
