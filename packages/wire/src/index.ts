export { type Descriptor, describe, fingerprintOf, type Message } from '@ccl/core/backend';
export {
  type ArrayHead,
  decodeArray,
  decodeArrayHead,
  decodeArrayRange,
  encodeArray,
  encodeArrayHead,
  encodeArrayRange,
} from './array.js';
export type { DecodeLimits } from './bytes.js';
export { type CountedBlocks, decodeCounts, encodeCounts } from './counts.js';
export { decodeDescriptor, encodeDescriptor } from './descriptor.js';
export {
  decodeFrame,
  decodeHeader,
  encodeFrame,
  encodeHeader,
  type Frame,
  type FrameHeader,
  type FrameKind,
  HEADER_BYTES,
} from './frame.js';
export { FrameDecoder } from './frame-decoder.js';
export { decodeMessage, encodeMessage } from './message.js';
