import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { needs } from '../../../tcp-backend/test/support/needs.js';

export const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** A page in headless Chromium. It reaches no network: `serve` gives each path's body, and other requests are listed. */
export async function openPage(context, serve, headers = {}) {
  needs(context, 'Chromium', 'command -v chromium');
  const browser = await chromium.launch({ executablePath: `${execSync('command -v chromium')}`.trim() });
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  await page.route('**/*', (route) => {
    const { origin, pathname } = new URL(route.request().url());
    const body = origin === 'http://localhost' ? serve(pathname) : undefined;
    if (body !== undefined)
      return route.fulfill({ body, headers, contentType: pathname.endsWith('.js') ? 'text/javascript' : 'text/html' });
    problems.push(`it asked for ${route.request().url()}`);
    return route.abort();
  });
  await page.goto('http://localhost/');
  return { page, problems };
}
