import { execSync } from 'node:child_process';

execSync(process.argv[2], { stdio: 'inherit' });
