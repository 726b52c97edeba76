import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { expect, test } from 'vitest';
import { ENTRY_POINTS, ROOT } from '../packages.js';
import { scratchFolder } from './support.js';

const scratch = scratchFolder();

// A release may add to a report, and never take from it. `npx vitest run api.test --update` rewrites them.
test.each(ENTRY_POINTS)('$specifier exports what its report says', async ({ specifier, folder, types }) => {
  const name = `${specifier.replace('@ccl/', '').replace('/', '-')}.api.md`;
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(ROOT, folder, 'package.json'),
    configObject: {
      projectFolder: join(ROOT, folder),
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          files: [types],
          compilerOptions: { module: 'nodenext', lib: ['esnext', 'dom'], types: [], skipLibCheck: true },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: scratch,
        reportTempFolder: scratch,
        includeForgottenExports: true,
      },
    },
  });
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => Object.assign(message, { handled: true }),
  });
  await expect(readFileSync(join(scratch, name), 'utf8')).toMatchFileSnapshot(`../api/${name}`);
});
