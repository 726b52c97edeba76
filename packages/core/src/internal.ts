// What ccl's own packages share. It is not part of the API, and changes in any release.

export { ALGORITHMS, PATTERNS, type Pattern } from './algorithms/algorithm.js';
export { algorithmsFor, planFor } from './algorithms/catalogue.js';
export type { Footprint, Inspector, Region } from './backend/inspector.js';
export type { Messages, MessageType, Parcel } from './backend/message.js';
export { LONGEST_TIMER_MS } from './backend/settings.js';
export {
  CALL_NAMES,
  type Descriptor,
  describe,
  fingerprintOf,
  MAX_LABEL_BYTES,
} from './call/descriptor.js';
export { blocksFor, hasRoot, isPattern, isReduction } from './call/fixed.js';
export { readOptions } from './call/options.js';
export { type Reader, read } from './call/readers.js';
export { checkChoice, checkDType, checkInteger } from './call/scalars.js';
export { parseBytes } from './call/sizes.js';
export { type Deferred, deferred, whenSettled } from './communicator/call-promise.js';
export { mirror } from './communicator/member.js';
export { bytesOf, DTYPES, elementBytes, newArray, viewAs } from './data/dtype.js';
export { checkLive } from './data/host-device.js';
export { onHost } from './data/memory.js';
export { accumulatorOf, opsOf, REDUCE_OPS } from './data/reduction.js';
export { checkHead, elementsIn, MAX_DIMENSIONS } from './data/shaped-array.js';
export { checkArray } from './data/typed-array.js';
export { ERROR_CODES, invalid, ranksText, reasonText } from './errors.js';
export { combine } from './executor/combine.js';
export { Fifo } from './fifo.js';
export { formTypesOf, type Instruction, lower, type Port, type Program } from './plan/lower.js';
export { CHANNELS, formOf } from './plan/plan.js';
export { rankTracePath } from './record/call-trace.js';
export { type Anchor, type Trace, TraceBuilder, type TraceEvent, writeTrace } from './record/trace.js';
export { variable } from './runtime.js';
export {
  type Choice,
  eligibleAlgorithms,
  type Facts,
  select,
  type TunedRule,
  type TunedRules,
} from './select/select.js';
