export { type CallConstraints, calls, countMatrices, dtypes, values } from './arbitraries.js';
export { type Call, type CallStyle, checkCall } from './call.js';
export { type ConformanceOptions, type ConformanceTest, conformance } from './conformance/suite.js';
export * from './oracle.js';
export { PlanError } from './verifier/memory.js';
export { type Verification, verifyPlans } from './verifier/verify.js';
