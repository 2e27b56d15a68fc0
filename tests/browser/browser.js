// Runs the binary that REGIONSIM names, and opens its pages in the Chromium on PATH.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { after, test } from 'node:test';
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
 * Runs the binary in a new folder, and gives that folder.
 * @param {string[]} options
 */
export function regionsim(options, input = '') {
  const cwd = mkdtempSync(join(scratch, 'run-'));
  execFileSync(resolve(process.env.REGIONSIM ?? 'target/debug/regionsim'), options, { cwd, input, stdio: ['pipe', 'ignore', 'pipe'] });
  return cwd;
}

/**
 * `regionsim run` with `--out`.
 * @param {string[]} options
 */
export function report(options) {
  const folder = regionsim(['run', ...options, '--out', '.']);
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

/**
 * A digest of a canvas, which changes when any pixel does.
 * @param {Page} page @param {string} selector
 */
export async function pixels(page, selector) {
  await drawn(page);
  const image = await page.locator(selector).evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  return createHash('sha1').update(image).digest('hex');
}

/** @param {Page} page @param {string} selector */
export async function text(page, selector) {
  await drawn(page);
  return page.locator(selector).innerText();
}

/**
 * Moves the mouse to a place on the heatmap, from 0 to 1 across and down.
 * @param {Page} page @param {number} x @param {number} y
 */
export async function point(page, x, y) {
  await page.locator('#heatmap').scrollIntoViewIfNeeded();
  const box = await page.locator('#heatmap').evaluate((map) => map.getBoundingClientRect().toJSON());
  await page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps: 2 });
}

/**
 * Gives the means to declare tests that share a browser. Each has a freshly opened page, and fails
 * if that has any fault.
 */
export async function pageTests() {
  const browser = await launch();
  after(() => browser.close());
  /**
   * @param {string} name @param {string} path @param {(page: Page) => Promise<void>} body
   * @param {BrowserContextOptions} [options]
   */
  return (name, path, body, options) => test(name, async () => {
    const { page, faults } = await visit(browser, path, options);
    await body(page);
    await drawn(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}
