import { expect, test } from 'vitest';
import { pageOf } from '../src/page.js';
import { partsOf, planOf } from '../src/plan.js';

const SMALL = {
  layers: 4,
  width: 64,
  parameters: 2 ** 18,
  tokens: 2 ** 11,
  microbatchTokens: 128,
  flopsPerSecond: 1e11,
};
const CLUSTER = { ranks: 16, topology: 'dgx-h100' };
const LAYOUTS = [
  { tensor: 2, pipeline: 2 },
  { tensor: 4, pipeline: 4 },
  { tensor: 1, pipeline: 1 },
];

test.each(LAYOUTS)(
  'a step of %j takes as long with values as without, and all its time is accounted for',
  async (layout) => {
    const plan = await planOf(SMALL, layout, { ...CLUSTER, requireFree: true });
    expect((await planOf(SMALL, layout, { ...CLUSTER, values: true })).stepMs).toBeCloseTo(plan.stepMs, 9);
    const totals = plan.ranks.map((spent) => partsOf(spent).reduce((sum, { seconds }) => sum + 1000 * seconds, 0));
    expect(Math.max(...totals) / plan.stepMs).toBeCloseTo(1, 1);
    // Six operations for each parameter and token.
    const computeMs = (6000 * SMALL.parameters * SMALL.tokens) / SMALL.flopsPerSecond / CLUSTER.ranks;
    expect(plan.ranks.map((spent) => spent.computeMs)).toEqual(new Array(16).fill(expect.closeTo(computeMs, 6)));
  },
);

test('the page compares layouts, says that its times are modelled, and keeps a title as text', async () => {
  const plans = await Promise.all(LAYOUTS.map((layout) => planOf(SMALL, layout, CLUSTER)));
  const page = pageOf('<b>lab</b>', plans);
  for (const text of ['&lt;b&gt;lab', 'modelled, not measured', 'tensor 4 × pipeline 4 × data 1'])
    expect(page).toContain(text);
});
