import { ALGORITHMS, CALL_NAMES, DTYPES, ERROR_CODES, elementBytes, REDUCE_OPS, viewAs } from '@ccl/core/internal';
import fc from 'fast-check';

const dtype = fc.constantFrom(...DTYPES);
const count = fc.maxSafeNat();
const u32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const digest = fc.bigInt(0n, 2n ** 64n - 1n);
const text = fc.string({ unit: 'binary', maxLength: 47 });
const plain = (fields, requiredKeys = Object.keys(fields)) =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });

function bytesFor(type, elements) {
  const length = elements * elementBytes(type);
  return fc.uint8Array({ minLength: length, maxLength: length, max: type === 'bool' ? 1 : 255 });
}

export const frames = fc.tuple(dtype, fc.nat(9)).chain(([type, elements]) =>
  plain({
    kind: fc.constantFrom('data', 'credit', 'control', 'setup'),
    dtype: fc.constant(type),
    queue: u32,
    call: u32,
    fingerprint: digest,
    count: fc.constant(elements),
    payload: bytesFor(type, elements),
  }),
);

export const countedBlocks = fc.tuple(dtype, fc.array(fc.nat(4), { maxLength: 6 })).chain(([type, counts]) =>
  plain(
    {
      dtype: fc.constant(type),
      counts: fc.constant(counts),
      data: bytesFor(
        type,
        counts.reduce((a, b) => a + b, 0),
      ),
    },
    ['dtype', 'counts'],
  ),
);

export const arrays = fc.tuple(dtype, fc.array(fc.nat(3), { maxLength: 4 })).chain(([type, shape]) =>
  bytesFor(
    type,
    shape.reduce((a, b) => a * b, 1),
  ).map((bytes) => ({ dtype: type, shape, data: viewAs(type, bytes) })),
);

export const descriptors = plain(
  {
    call: fc.constantFrom(...CALL_NAMES),
    refused: fc.constant(true),
    dtype,
    outputDtype: dtype,
    op: fc.constantFrom(...REDUCE_OPS),
    count,
    digest,
    rowLength: count,
    root: count,
    peer: count,
    algorithm: fc.constantFrom(...ALGORITHMS),
    label: text,
    customOp: text,
    width: count,
    exclusive: fc.constant(true),
    indices: dtype,
  },
  ['call'],
);

const parcels = fc
  .tuple(dtype, fc.nat(5))
  .chain(([type, elements]) =>
    plain({ id: count, dtype: fc.constant(type), count: fc.constant(elements), data: bytesFor(type, elements) }, [
      'id',
      'dtype',
      'count',
    ]),
  );

function message(type, fields, more = fc.constant({})) {
  return fc
    .tuple(plain({ type: fc.constant(type), context: u32, ...fields }), more)
    .map(([own, rest]) => ({ ...own, ...rest }));
}

const stance = { round: count, flag: fc.boolean(), excluded: fc.array(count) };

export const messages = fc.oneof(
  message('send', { tag: fc.maxSafeInteger() }, parcels),
  message(
    'send',
    { tag: fc.maxSafeInteger() },
    parcels.map((parcel) => ({ ...parcel, shape: [1, parcel.count] })),
  ),
  message('accept', { id: count }),
  message('allowance', { bytes: count }),
  message('counts', { call: u32, fingerprint: digest }, countedBlocks),
  message('put', { window: count, offset: count, request: count }, parcels),
  message('landed', { request: count }),
  message('get', { window: count, offset: count, count, request: count }),
  message('got', { request: count }, parcels),
  message('signal', { window: count }),
  message('join', { ranks: fc.array(count), joined: count }),
  message('ask', { call: count }),
  message('answer', { call: count, issued: count, pending: count }, plain({ descriptor: descriptors }, [])),
  message('goodbye', { issued: count, accepted: count, matched: count, idle: fc.boolean() }),
  message('dismiss', {}),
  message('left', {}),
  message('revoke', { code: fc.constantFrom(...ERROR_CODES), message: text, worldRanks: fc.array(count) }),
  message('probe', { request: count }),
  message('status', { request: count, text, waiting: fc.boolean() }),
  message('position', { ...stance, complete: fc.boolean() }, plain({ joined: count }, [])),
  message('verdict', { ...stance, contexts: fc.array(count) }),
  message('resign', {}),
  message('receipt', { signals: fc.nat() }),
  message('fence', { envelopes: fc.nat() }),
  message('trailer', {}),
  message('knock', {}),
  message('present', {}),
  message('trail', { request: count }),
  message('needs', { request: count, ranks: fc.array(count) }),
  message('unmap', { id: fc.nat(), isUnread: fc.boolean() }),
  message('object', { tag: fc.integer(), id: fc.nat(), dtype: fc.constant('u8'), count: fc.nat() }),
  message('unmapped', { id: fc.nat() }),
);
