import type { HostDevice, Program } from '@ccl/core';
import { type ProgramOptions, programProperty } from '@ccl/testkit';
import * as anySourceRace from './any-source-race.js';
import * as bucketOrder from './bucket-order.js';
import * as missingAwait from './missing-await.js';
import * as rankBranch from './rank-branch.js';
import * as recoveryWithoutAgree from './recovery-without-agree.js';
import * as sendFirst from './send-first.js';

function propertiesOf<T>(bug: Record<'faulty' | 'fixed', Program<HostDevice, T>> & { options: ProgramOptions<T> }) {
  return { faulty: programProperty(bug.faulty, bug.options), fixed: programProperty(bug.fixed, bug.options) };
}

export const BUGS = {
  'a rank-dependent branch': propertiesOf(rankBranch),
  'buckets in different orders': propertiesOf(bucketOrder),
  'a missing await': propertiesOf(missingAwait),
  'send before receive': propertiesOf(sendFirst),
  "a race on from: 'any'": propertiesOf(anySourceRace),
  'recovery without agree': propertiesOf(recoveryWithoutAgree),
};
