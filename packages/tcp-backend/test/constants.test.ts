// The C++ builds without Node, so it has its own copy of these numbers.

import { readFileSync } from 'node:fs';
import { MAX_CONTEXTS } from '@ccl/core/backend';
import { CHANNELS } from '@ccl/core/internal';
import { MOST_ENVELOPE_BYTES, SEND_QUEUES } from '@ccl/wire/internal';
import { expect, test } from 'vitest';
import { STAGE_BYTES } from '../src/native/shared.js';
import { TILE_OVERHEAD } from '../src/portable/socket-link.js';

test.each([
  ['links/link.h', `kQueues = ${MAX_CONTEXTS} * ${CHANNELS};`],
  ['links/link.h', `kMostEnvelopeBytes = ${MOST_ENVELOPE_BYTES / 1024} * 1024;`],
  ['links/frame.h', `kSendQueues = 1 << ${Math.log2(SEND_QUEUES)};`],
  ['addon/host.cc', `kStageBytes = ${STAGE_BYTES};`],
  ['links/tcp.cc', `kTileOverhead = ${TILE_OVERHEAD};`],
])('%s agrees with the TypeScript that %s', (file, definition) => {
  expect(readFileSync(new URL(`../native/${file}`, import.meta.url), 'utf8')).toContain(definition);
});
