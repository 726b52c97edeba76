import { defineConfig } from 'vitest/config';
import whole from './vitest.config.js';

// For use while editing: the tests that take seconds, and need no compiler, launcher or root.
const include = [
  'packages/{core,wire}/test/*.test.ts',
  'packages/inprocess/test/!(browser).test.ts',
  'packages/tcp-backend/test/{config,constants,control-groups,envelopes,faulty-peer,negotiation,rdma-ports,tuning}.test.ts',
  'packages/thread-backend/test/run-threads.test.ts',
  'packages/cuda-backend/test/{device,remote}.test.ts',
  'packages/testkit/test/programs.test.ts',
  'tools/chaos/test/programs.test.ts',
  'tools/layering/test/*.test.ts',
];

export default defineConfig({
  test: { ...whole.test, projects: undefined, include, env: { ...whole.test.env, CCL_TEST_SCALE: '0.2' } },
});
