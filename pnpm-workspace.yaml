packages:
  - packages/*
  - tools/*
  - examples/*

# The root cannot depend on the workspace's packages, or npm could not install it from git. This links them there.
publicHoistPattern:
  - "@ccl/*"

# esbuild's binary comes in a package of its own, so its install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild
