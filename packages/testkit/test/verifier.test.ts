import { algorithmsFor, PATTERNS, planFor } from '@ccl/core/internal';
import { describe, expect, test } from 'vitest';
import { verifyPlans } from '../src/index.js';

const ROOTED = ['reduce', 'broadcast', 'gather', 'scatter'];

const plansOf = (pattern, algorithm, size, choices = {}) =>
  Array.from({ length: size }, (_, rank) =>
    planFor(pattern, algorithm, { rank, size, root: 0, divide: false, runLength: 2, ...choices }),
  );

/** Every setting that changes an algorithm's plans. */
function variants(pattern, algorithm, size) {
  if (ROOTED.includes(pattern)) return [...new Set([0, 1 % size, size >> 1, size - 1])].map((root) => ({ root }));
  if (pattern === 'scan' || pattern === 'allToAll')
    return [{}, { variant: pattern === 'scan' ? 'exclusive' : 'inPlace' }];
  if (algorithm === 'hierarchical')
    return [1, 2, 4, 8].filter((runLength) => runLength > 1 || size < 8).map((runLength) => ({ runLength }));
  return pattern === 'allReduce' && algorithm === 'direct' ? [{ divide: false }, { divide: true }] : [{}];
}

describe.each(PATTERNS)('%s', (pattern) => {
  test.each(algorithmsFor(pattern))('%s is right for 1 to 33 ranks', (algorithm) => {
    for (let size = 1; size <= 33; size++) {
      for (const choices of variants(pattern, algorithm, size)) {
        const plans = plansOf(pattern, algorithm, size, choices);
        expect(() => verifyPlans({ pattern, plans, ...choices, anyOrder: algorithm === 'ring' })).not.toThrow();
      }
    }
  });
});

describe('the verifier rejects', () => {
  /** Changes one rank's copy of good plans. */
  function broken(pattern, algorithm, size, choices, rank, damage) {
    const plans = structuredClone(plansOf(pattern, algorithm, size, choices));
    for (const plan of rank === 'all' ? plans : [plans[rank]]) damage(plan.lanes);
    return () => verifyPlans({ pattern, plans });
  }

  test("the ring's order as the one answer", () => {
    expect(broken('allReduce', 'ring', 3, {}, 0, () => {})).toThrow(/output\[0\] is finish/);
  });

  test("an ordinary all-to-all's plans in place, and an inclusive scan's as exclusive", () => {
    const verify = (pattern, variant) => () =>
      verifyPlans({ pattern, variant, plans: plansOf(pattern, 'butterfly', 4) });
    expect(verify('allToAll', 'inPlace')).toThrow('in place');
    expect(verify('scan', 'exclusive')).toThrow('outside the output');
  });

  test('the local input first', () => {
    const localFirst = (lanes) => lanes[1].steps[0].from.unshift(lanes[1].steps[0].from.pop());
    expect(broken('allReduce', 'direct', 3, {}, 2, localFirst)).toThrow('finish ((2.0+0.0)+1.0)');
  });

  test('a contribution that is counted twice', () => {
    const twice = (lanes) => lanes[1].steps[0].from.push({ buffer: 'input', block: 1 });
    expect(broken('allReduce', 'direct', 2, {}, 'all', twice)).toThrow(
      'is finish ((0.0+1.0)+0.0), not finish (0.0+1.0)',
    );
  });

  test('a tile that no one reads', () => {
    expect(broken('allReduce', 'direct', 3, {}, 0, (lanes) => lanes[1].steps[0].from.splice(1, 1))).toThrow(
      'never read',
    );
  });

  test('a race that only working in place has', () => {
    expect(broken('allReduce', 'direct', 2, {}, 0, (lanes) => delete lanes[1].follows)).toThrow(/in place.*races/);
  });

  test('a read of unwritten memory', () => {
    const early = (lanes) =>
      lanes[0].steps.unshift({
        block: 1,
        from: [{ buffer: 'output', block: 1 }],
        to: [{ scratch: 0, holds: 'result' }],
      });
    expect(broken('broadcast', 'direct', 2, {}, 1, early)).toThrow('output[0], which is unwritten');
  });

  test('a ring in which everyone receives first', () => {
    expect(broken('allGather', 'ring', 3, {}, 'all', (lanes) => lanes[0].steps.reverse())).toThrow('deadlock');
  });

  test('a plan that needs deeper queues', () => {
    const sendThrice = (lanes) => {
      const [send, ...rest] = lanes[0].steps;
      const discard = {
        ...rest[0],
        from: rest[0].from.filter((operand) => 'peer' in operand),
        to: [{ scratch: 9, holds: 'input' }],
      };
      lanes[0].steps = [send, send, send, discard, discard, ...rest];
    };
    expect(broken('allReduce', 'butterfly', 2, {}, 'all', sendThrice)).toThrow('deadlock');
  });

  test('a partial sum that is rounded on the way', () => {
    const rounding = (lanes) => {
      for (const operand of lanes.flatMap(({ steps }) => steps).flatMap(({ from, to }) => [...from, ...to])) {
        if (operand.holds === 'partial') operand.holds = 'input';
      }
    };
    expect(broken('reduce', 'tree', 4, {}, 'all', rounding)).toThrow('rounds a partial result');
  });

  test('a reply that only one end has marked', () => {
    const unmark = (lanes) => delete lanes[1].steps[0].to[1].replyTo;
    expect(broken('allReduce', 'direct', 2, { divide: true }, 0, unmark)).toThrow('not sent as one');
  });

  test('two lanes on one queue', () => {
    expect(broken('broadcast', 'direct', 2, {}, 0, (lanes) => lanes.push(lanes[0]))).toThrow('two lanes as its writer');
  });

  test('a barrier that lets a rank leave early', () => {
    const plans = plansOf('broadcast', 'tree', 4);
    expect(() => verifyPlans({ pattern: 'barrier', plans })).toThrow('can leave before');
  });
});
