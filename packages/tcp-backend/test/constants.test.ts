// The C++ builds without Node, so it has its own copy of these numbers.

import { readFileSync } from 'node:fs';
import { MAX_CONTEXTS } from '@ccl/core/backend';
import { CHANNELS } from '@ccl/core/internal';
import { expect, test } from 'vitest';
import { TILE_OVERHEAD } from '../src/portable/socket-link.js';

test.each([
  ['links/link.h', `kQueues = ${MAX_CONTEXTS} * ${CHANNELS};`],
  ['links/tcp.cc', `kTileOverhead = ${TILE_OVERHEAD};`],
])('%s agrees with the TypeScript that %s', (file, definition) => {
  expect(readFileSync(new URL(`../native/${file}`, import.meta.url), 'utf8')).toContain(definition);
});
