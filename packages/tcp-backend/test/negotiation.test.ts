import { expect, test } from 'vitest';
import { checkSameProtocol, PROTOCOL } from '../src/bootstrap/negotiation.js';

test('ranks of the first release, which names no protocol, are refused at start-up by rank', () => {
  expect(() => checkSameProtocol([{ protocol: PROTOCOL }, { protocol: PROTOCOL }])).not.toThrow();
  expect(() => checkSameProtocol([{ protocol: PROTOCOL }, {}, {}])).toThrow(
    expect.objectContaining({
      code: 'RENDEZVOUS',
      ranks: [1, 2],
      message: expect.stringContaining('the release of ccl on ranks 1-2 cannot work with that on rank 0'),
    }),
  );
});
