import { run } from '@ccl/core';
import { tcp } from '@ccl/tcp-backend';
import { demo } from './demo.js';

const [result] = await run(tcp(), demo);
console.log(JSON.stringify(result));
