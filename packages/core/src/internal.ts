// What ccl's own packages share. It is not part of the API, and changes in any release.

export { ALGORITHMS } from './algorithms/algorithm.js';
export { algorithmsFor, planFor } from './algorithms/catalogue.js';
export { type AnyEndpoint, messageOf } from './backend/adapter.js';
export { afterAnyTime, afterLong, afterReading, LONGEST_TIMER_MS, runningTimeMs } from './backend/clock.js';
export { CALL_NAMES, type Descriptor, describe, MAX_LABEL_BYTES } from './backend/descriptor.js';
export type { Door, Invitation, Seating } from './backend/door.js';
export type { Compiled, CompilingEndpoint, Shape, Shaped } from './backend/endpoint.js';
export type { EnvelopeType } from './backend/envelope.js';
export { type Fingerprint, fingerprintFor, fingerprintOf } from './backend/fingerprint.js';
export type { Footprint, Inspector, Region } from './backend/inspector.js';
export type { Precedents, Puppet, Replay, Ruling, Taken, Telling } from './backend/journal.js';
export type { Elements, Messages, MessageType } from './backend/message.js';
export type { Glimpse, Station } from './backend/station.js';
export { Users } from './backend/users.js';
export { cached } from './cached.js';
export { type Deferred, deferred, whenSettled } from './call/call-promise.js';
export { readOptions } from './call/options.js';
export { type Reader, read } from './call/readers.js';
export { parseBytes } from './call/sizes.js';
export { mirror, vacated, welcomed } from './communicator/member.js';
export { ARRIVALS, type Ending, outcomesOf, resultsOf, runRank } from './communicator/run.js';
export { setStandIn, standIn } from './communicator/stand-in.js';
export { BlankMemory, isBlank, mixedText } from './data/blank.js';
export type { CustomOp } from './data/custom-op.js';
export { bytesOf, DTYPES, dtypeCode, elementBytes, newArray, viewAs } from './data/dtype.js';
export { checkLive } from './data/host-device.js';
export { onHost } from './data/memory.js';
export { accumulatorOf, opCode, opsOf, REDUCE_OPS } from './data/reduction.js';
export { checkChoice, checkDType, checkInteger, checkList } from './data/scalars.js';
export { checkHead, elementsIn, MAX_DIMENSIONS } from './data/shaped-array.js';
export {
  bufferOf,
  isAttached,
  readBytes,
  type Span,
  Stage,
  spanOfBytes,
  useHeapProbe,
  writeBytes,
} from './data/span.js';
export { checkArray } from './data/typed-array.js';
export { ERROR_CODES, groupBy, invalid, printable, ranksText, reasonText } from './errors.js';
export { type Kernels, Place, placeOf } from './executor/kernels.js';
export { type Inlet, NOWHERE, type Outlet, type Queues, queuesOver } from './executor/queues.js';
export { type Inline, Runner } from './executor/runner.js';
export { fastestKernels, SIMD_ROOM_BYTES, SimdKernels, WASM_PAGE_BYTES } from './executor/simd.js';
export { Fifo } from './fifo.js';
export { files } from './files.js';
export { part, WHOLE } from './plan/blocks.js';
export {
  combines,
  formTypesOf,
  type Instruction,
  lower,
  NO_QUEUE,
  type Port,
  type Program,
  queueEndsOf,
} from './plan/lower.js';
export {
  blocksFor,
  hasRoot,
  isPattern,
  isReduction,
  PATTERNS,
  type Pattern,
  patternTraits,
  type Variant,
} from './plan/pattern.js';
export { CHANNELS, FORMS, formOf } from './plan/plan.js';
export { DETACHED, type Routine, WORLD } from './plan/work.js';
export { CallSite, sitesText, withSite } from './record/call-site.js';
export { cycleIn, cycleText, durationText, reportOn, reportText } from './record/job-report.js';
export {
  type Decision,
  type Decisions,
  hashWith,
  isRecordName,
  type Placing,
  RECORD_FORMAT,
  RECORDED_CALLS,
  type RecordHead,
} from './record/record-format.js';
export { BEAT_MS, type Beat, beatIn, type Sighting, sightingOfSilent } from './record/sighting.js';
export { ENTRY_BYTES, type Noted, readSlate } from './record/slate.js';
export { type Anchor, type Trace, TraceBuilder, type TraceEvent, unwritable, writeTrace } from './record/trace.js';
export { rankTracePath, readTraceFile, TraceFile } from './record/trace-file.js';
export { TraceSummary } from './record/trace-summary.js';
export { activeResources, afterMicrotasks, afterTurn, onEnding, realTimeMs, variable } from './runtime.js';
export {
  type Choice,
  eligibleAlgorithms,
  type Facts,
  select,
  type TunedRule,
  type TunedRules,
} from './select/select.js';
