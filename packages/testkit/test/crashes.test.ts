// The simulator, turned on the library itself.

import { CclError, run, runSettled } from '@ccl/core';
import { algorithmsFor, PATTERNS } from '@ccl/core/internal';
import { clockOf, simulator } from '@ccl/inprocess';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calls, checkCall, faults, schedules } from '../src/index.js';
import { OPERATIONS } from '../src/oracle/oracle.js';

const SIZES = [2, 3, 4, 5, 6];
const range = (length) => [...new Array(length).keys()];

/** Runs the program with a crash of each rank at each step, until it has no step left. */
async function atEveryStep(ranks, program, check, earlier = []) {
  for (const rank of range(ranks).filter((each) => !earlier.some((fault) => fault.rank === each))) {
    for (let [step, hasStruck] = [0, true]; hasStruck; step++) {
      const fault = { kind: 'crash', rank, step };
      const outcomes = await runSettled(simulator({ ranks, faults: [...earlier, fault] }), program);
      hasStruck = /crashed/.test(outcomes[rank].reason?.message);
      if (step === 0 && !hasStruck) throw new Error(`${JSON.stringify(fault)} did not strike`);
      const survivors = range(ranks).filter((each) => each !== rank && !earlier.some((other) => other.rank === each));
      const values = survivors.map((each) => outcomes[each].value ?? outcomes[each].reason);
      if (hasStruck && !check(values, rank, survivors))
        expect.fail(`${JSON.stringify(fault)} of ${ranks}: ${JSON.stringify(values)} ${values}`);
    }
  }
}

const UNEVEN = OPERATIONS.filter((operation) => !PATTERNS.includes(operation));

describe.each([
  ...PATTERNS.flatMap((operation) => algorithmsFor(operation).map((algorithm) => [operation, algorithm])),
  ...UNEVEN.map((operation) => [operation, 'direct']),
])('%s by %s', (operation, algorithm) => {
  test("after a crash at any step, each survivor has the oracle's result or names the dead rank", async () => {
    for (const ranks of SIZES) {
      const hasData = ({ inputs }) => inputs.some(({ length }) => length > ranks);
      const drawn =
        operation === 'barrier'
          ? fc.constant({})
          : calls({ ranks, operations: [operation], dtypes: ['f32'], maxCount: 9 }).filter(hasData);
      const call = { ...fc.sample(drawn, { numRuns: 1, unbiased: true })[0], algorithm };
      const program = async (comm) => {
        const error = await (operation === 'barrier' ? comm.barrier({ algorithm }) : checkCall(comm, call)).then(
          () => {},
          (thrown) => thrown,
        );
        if (error && !(error instanceof CclError)) throw error;
        return { error: error && `${error.code} ${error.ranks}` };
      };
      await atEveryStep(ranks, program, (values, dead) =>
        values.every((value) => 'error' in value && [undefined, `PEER_LOST ${dead}`].includes(value.error)),
      );
    }
  });
});

const isUnanimous = (values) =>
  values.every((value) => JSON.stringify(value) === JSON.stringify(values[0]) && !(value instanceof Error));

describe.each([
  ['a healthy communicator', []],
  ['one whose rank 0 has died', [{ kind: 'crash', rank: 0 }]],
])('on %s, after a crash at any step', (_, earlier) => {
  const sizes = SIZES.filter((ranks) => ranks > earlier.length + 1);

  test.each(sizes)(
    'of agree on %i ranks, the survivors have one verdict, which counts their own flags',
    async (ranks) => {
      for (const objector of [ranks - 1, undefined]) {
        const program = async (comm) => {
          return { flag: await comm.agree(comm.rank !== objector) };
        };
        const check = (values, dead) =>
          isUnanimous(values) && (dead === objector || values[0].flag === (objector === undefined));
        await atEveryStep(ranks, program, check, earlier);
      }
    },
  );

  test.each(sizes)('of shrink on %i ranks, the survivors have one communicator, with them all', async (ranks) => {
    const program = async (comm) => {
      const smaller = await comm.shrink();
      return { members: smaller.worldRanks, again: (await smaller.shrink()).worldRanks };
    };
    const check = (values, _, survivors) =>
      isUnanimous(values) && survivors.every((rank) => values[0].again.includes(rank));
    await atEveryStep(ranks, program, check, earlier);
  });
});

/** Takes three steps with whoever is left, and gives what each summed and when. */
async function elastic(first) {
  let comm = first;
  // Neighbours then know each new communicator by different numbers.
  if (first.rank % 2 === 1) await first.subgroup([first.rank]).catch(() => {});
  const sums = [];
  while (sums.length < 3) {
    const sum = await comm.allReduce(Int32Array.of(1 << first.rank), { timeoutMs: 5000 }).then(
      ({ output }) => output[0],
      () => undefined,
    );
    if (await comm.agree(sum !== undefined, { timeoutMs: 5000 })) sums.push(sum);
    else comm = await comm.shrink({ timeoutMs: 5000 });
  }
  return {
    sums,
    ms: clockOf(first).now(),
    history: first.history().map(({ text, state, error }) => [text, state, error?.message]),
  };
}

const scenarios = fc.integer({ min: 2, max: 6 }).chain((ranks) =>
  fc.record({
    ranks: fc.constant(ranks),
    schedule: schedules({ maxLength: 300 }),
    faults: faults({ ranks, maxFaults: 3, maxCall: 6 }),
    topology: fc.constantFrom(undefined, 'pcie', 'ethernet'),
  }),
);

test('under any faults and schedule, all who finish have taken the same steps, and crashes alone stop nobody else', () =>
  fc.assert(
    fc.asyncProperty(scenarios, async (scenario) => {
      const outcomes = await runSettled(
        simulator({ ...scenario, eager: scenario.schedule.length % 2 === 1 && 'drawn' }),
        elastic,
      );
      const finished = outcomes.flatMap(({ value }) => (value ? [`${value.sums}`] : []));
      expect(new Set(finished).size).toBeLessThanOrEqual(1);
      const isSilent = scenario.faults.some(({ kind }) => /stall|cut|partition/.test(kind));
      for (const [rank, { reason }] of outcomes.entries()) {
        if (!reason) continue;
        expect(reason.code).toMatch(/PEER_LOST|TIMEOUT/);
        expect(isSilent || scenario.faults.some((fault) => fault.kind === 'crash' && fault.rank === rank)).toBe(true);
      }
    }),
    { numRuns: 1500 },
  ));

test('a verdict that is passed on reaches its own communicator, though the members number theirs differently', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(7), { minLength: 400, maxLength: 400 }), async (schedule) => {
      const flags = await run(simulator({ ranks: 3, schedule }), async (comm) => {
        await comm.split({ color: comm.rank === 0 ? 0 : null });
        const [first, second] = [await comm.split({ color: 0 }), await comm.split({ color: 0 })];
        return Promise.all([first.agree(true), second.agree(false)]);
      });
      expect(flags).toEqual(new Array(3).fill([true, false]));
    }),
    { numRuns: 300 },
  ));

test('the same schedule and faults replay the same run, however slow the programs are in real time', () => {
  const dawdling = (comm) => {
    for (const until = performance.now() + 1; performance.now() < until; );
    return elastic(comm);
  };
  const outcomesOf = async (scenario, program) =>
    (await runSettled(simulator(structuredClone(scenario)), program)).map(
      ({ value, reason }) => value ?? reason.message,
    );
  return fc.assert(
    fc.asyncProperty(scenarios, async (scenario) => {
      expect(await outcomesOf(scenario, dawdling)).toEqual(await outcomesOf(scenario, elastic));
    }),
    { numRuns: 200 },
  );
});
