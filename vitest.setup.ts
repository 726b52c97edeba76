import fc from 'fast-check';

// Properties are repeatable. Set CCL_TEST_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.CCL_TEST_SEED ?? 1) });
