// Runs the binary that REGIONSIM names, and opens its pages in the Chromium on PATH.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/** @import { Browser, BrowserContextOptions, Page } from 'playwright-core' */

const scratch = mkdtempSync(join(tmpdir(), 'regionsim-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

export function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error('there is no chromium on PATH');
  return chromium.launch({ executablePath });
}

/**
 * `regionsim run` with `--out`.
 * @param {string[]} options @param {string} [input]
 */
export function report(options, input) {
  const folder = mkdtempSync(join(scratch, 'run-'));
  execFileSync(process.env.REGIONSIM ?? 'regionsim', ['run', ...options, '--out', folder], { input, stdio: ['pipe', 'ignore', 'pipe'] });
  return { folder, page: join(folder, 'report.html'), results: JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8')) };
}

/**
 * `faults` gathers every error, dialog and request for anything but the file itself.
 * @param {Browser} browser @param {string} path @param {BrowserContextOptions} options
 */
export async function visit(browser, path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, reducedMotion: 'reduce', ...options });
  const url = pathToFileURL(path).href;
  /** @type {string[]} */
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(String(error.stack)));
  page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on('request', (request) => request.url() !== url && faults.push(`a request for ${request.url()}`));
  await page.goto(url);
  if (path.endsWith('.html')) {
    await page.waitForSelector('#regions td').catch((error) => Promise.reject(new Error(faults.join('\n') || error)));
  }
  await drawn(page);
  return { page, faults };
}

/**
 * Waits until the page has drawn what was last asked of it.
 * @param {Page} page
 */
export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
