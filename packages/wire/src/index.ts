/**
 * Values to bytes and back.
 *
 * @module wire
 */

export type { Message } from '@ccl/core/backend';
export { type Descriptor, describe } from '@ccl/core/internal';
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
export { type CountedBlocks, decodeCounts, encodeCounts, type FrameLabel } from './counts.js';
export { decodeDescriptor, encodeDescriptor, fingerprintOf } from './descriptor.js';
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
export { decodeMessage, encodeMessage, MessageEncoder } from './message.js';
