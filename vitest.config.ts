import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const IN_VM = ['tools/rdma-vm/test/*.test.ts'];

/** The leak tests come late among these, since their ranks poll, and would crawl beside a compiler. */
const LONGEST = [
  'native',
  'git',
  'tarballs',
  'silence',
  'conformance',
  'simulator',
  'leaks',
  'programs',
  'promises',
].reverse();
const urgencyOf = ({ moduleId }) => LONGEST.findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));

/** With a long file last, one worker would wait for the other. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => urgencyOf(b) - urgencyOf(a));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['./tools/cuda-stand-in/compile.js'],
    setupFiles: ['./vitest.setup.ts'],
    // Bun would report a crash to its makers, and Deno would look for a newer release.
    env: { DO_NOT_TRACK: '1', DENO_NO_UPDATE_CHECK: '1' },
    // Many tests mostly wait, so even two cores are worth two workers.
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    testTimeout: 120_000,
    // Other packages are loaded as they were built, the way a user's program loads them.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        extends: true,
        test: { name: 'host', include: ['{packages,tools,examples}/*/test/**/*.test.ts'], exclude: IN_VM },
      },
      // An emulated machine is slow enough without sharing its cores.
      { extends: true, test: { name: 'vm', include: IN_VM, sequence: { groupOrder: 1 } } },
    ],
  },
});
