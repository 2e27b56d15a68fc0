// What a reader can do with the page of the README's example: 400 writes a second for an hour.

import assert from 'node:assert/strict';
import { drawn, pageTests, pixels, point, report, text } from './browser.js';

/** @import { Page } from 'playwright-core' */

const pageTest = await pageTests();
const { page: path, results } = report(['hotspot']);
const START_MS = Date.UTC(2024, 0, 1);

/** @param {Page} page @param {number} design */
const choose = (page, design) => page.click(`.card [data-choose="${design}"]`).then(() => drawn(page));

/**
 * The rows of the region table, through all its pages.
 * @param {Page} page
 */
async function regionRows(page) {
  const rows = [];
  for (;;) {
    rows.push(...(await page.locator('#regions tbody tr').allInnerTexts()).map((row) => row.split('\t')));
    if (await page.isDisabled('#page-on')) return rows;
    await page.click('#page-on');
  }
}

pageTest('the first screen has each design with the figures of the JSON', path, async (page) => {
  for (const [at, design] of results.designs.entries()) {
    const card = page.locator('.card').nth(at);
    assert.equal(await card.locator('h2').innerText(), design.name);
    assert.equal(await card.locator('.verdict').textContent(), design.verdict);
    assert.equal(await card.locator('.effective b').innerText(), design.effective_servers.toFixed(1));
    assert.deepEqual(await card.locator('dd').allInnerTexts(), [design.regions.length, design.counts.splits, design.counts.moves].map(String));
    assert.ok(await card.evaluate((card) => card.getBoundingClientRect().bottom < innerHeight));
  }
  const thumbnails = await Promise.all([0, 1, 2].map((at) => pixels(page, `[data-thumbnail="${at}"]`)));
  assert.equal(new Set(thumbnails).size, 3);
});

pageTest('choosing a design changes the pictures, and the regions are those of the JSON', path, async (page) => {
  const seen = new Set();
  for (const [at, design] of results.designs.entries()) {
    await choose(page, at);
    seen.add(await pixels(page, '#heat')).add(await pixels(page, '#cluster')).add(await pixels(page, '.lanes canvas'));
    assert.equal(await text(page, '.findings:visible > h2:first-child'), `Findings for ${design.name}`);
    const expected = design.regions.map((/** @type {Record<string, string | number>} */ region) =>
      ['start', 'end', 'server', 'writes', 'rows'].map((name) => region[name].toLocaleString('en-US')));
    assert.deepEqual((await regionRows(page)).map((row) => row.slice(1, 6)), expected);
  }
  assert.equal(seen.size, 9);
});

pageTest('a heading sorts the regions, and again the other way', path, async (page) => {
  const writes = results.designs[0].regions.map((/** @type {{writes: number}} */ region) => region.writes);
  for (const direction of [-1, 1]) {
    await page.click('#regions th:has-text("writes") button');
    const shown = (await regionRows(page)).map((row) => Number(row[4].replaceAll(',', '')));
    assert.deepEqual(shown, writes.toSorted((/** @type {number} */ a, /** @type {number} */ b) => (a - b) * direction));
  }
});

pageTest('hovering gives the keys, the region, the server and the rate', path, async (page) => {
  // Two of the 256 bands take a column's writes between them.
  await point(page, 0.502, 0.502);
  const tooltip = await text(page, '#tooltip');
  const [, key, rate] = tooltip.match(/Keys from\s+(\d+)_[^]*Writes\s+about (\d+) a second/) ?? [];
  assert.ok(Math.abs(Number(key) - START_MS - 1_800_000) < 20_000 && Math.abs(Number(rate) - 200) < 20, tooltip);
  assert.match(tooltip, /r\d+ on rs\d: .* 400 writes a second/);
  assert.match(await text(page, '.lanes h3'), /rs\d takes 400 of 400 writes a second/);
  await point(page, 0.5, 0.1);
  assert.match(await text(page, '#tooltip'), /none sampled[^]* 0 writes a second/);
});

pageTest('at the end, playback has every region on the server that the JSON names', path, async (page) => {
  for (const { start, server } of results.designs[0].regions.slice(1)) {
    // A mouse cannot reach the very last instant, at which regions may still move.
    await page.locator('#heatmap').evaluate((map, y) => {
      const box = map.getBoundingClientRect();
      map.dispatchEvent(new PointerEvent('pointermove', { clientX: box.right, clientY: box.top + y * box.height }));
    }, (Number(start.padEnd(13, '0')) - START_MS) / 3_600_000 + 0.015);
    assert.match(await text(page, '#tooltip'), new RegExp(`on ${server}:.*\\s+from\\s+${start}\\s`));
  }
});

pageTest('dragging zooms the heatmap and the charts, until the whole run is asked for', path, async (page) => {
  const look = async () => [await pixels(page, '#heat'), await pixels(page, '.lanes canvas'), await text(page, '#key-axis')];
  const whole = await look();
  await point(page, 0.24, 0.24);
  await page.mouse.down();
  await point(page, 0.51, 0.51);
  await page.mouse.up();
  (await look()).forEach((part, at) => assert.notEqual(part, whole[at]));
  assert.match(await text(page, '#time-axis'), /^16m[^]*30m$/);
  await page.click('#zoom-reset');
  assert.deepEqual(await look(), whole);
});

pageTest('each layer has a picture and a legend of its own', report(['read-costs']).page, async (page) => {
  await choose(page, 2);
  const seen = new Set();
  for (const [layer, legend] of Object.entries({ writes: /Writes a second/, reads: /scans a second/, size: /MiB/, server: /rs8/ })) {
    await page.click(`[data-layer=${layer}]`);
    seen.add(await pixels(page, '#heat'));
    assert.match(await text(page, '#legend'), legend);
  }
  await page.selectOption('#table', 'table by_event');
  assert.equal(seen.add(await pixels(page, '#heat')).size, 5);
});

pageTest('playback plays, pauses and scrubs', path, async (page) => {
  const end = await pixels(page, '#cluster');
  await page.click('#play');
  await page.waitForFunction(() => /^\d+m/.test(document.getElementById('clock')?.textContent ?? ''));
  await page.click('#play');
  const paused = await text(page, '#clock');
  assert.notEqual(await pixels(page, '#cluster'), end);
  assert.equal(await text(page, '#clock'), paused);
  await page.locator('#scrubber').fill('505');
  assert.equal(await text(page, '#clock'), '30m 18s');
  assert.equal(await text(page, '.chart:has-text("Regions") h3 span'), String(results.designs[0].timeline[50].regions));
}, { reducedMotion: 'no-preference' });

pageTest('stepping goes through every split and move, one at a time, with its reason', path, async (page) => {
  const counts = { splits: 0, moves: 0 };
  const events = Number((await text(page, '#event-place')).split(' ').at(-1));
  let before = '';
  for (let event = 0; event < events; event++) {
    await page.locator('#next').dispatchEvent('click');
    const said = await text(page, '#event-text');
    if (/splits into .* passed the .* limit/.test(said)) counts.splits++;
    if (/moves from rs\d to rs\d: the balancer/.test(said)) counts.moves++;
    assert.match(await text(page, '#cluster-text'), new RegExp(`^${1 + counts.splits} region`));
    if (event === events - 2) before = said;
  }
  assert.deepEqual(counts, { splits: results.designs[0].counts.splits, moves: results.designs[0].counts.moves });
  await page.click('#previous');
  assert.equal(await text(page, '#event-text'), before);
  await page.check('#routine');
  await page.locator('#scrubber').fill('0');
  await page.click('#next');
  assert.match(await text(page, '#event-text'), /^r1 on rs\d flushes/);
});

pageTest('a finding leads to its place on the heatmap', path, async (page) => {
  await choose(page, 1);
  assert.ok(await page.isHidden('#mark'));
  await page.locator('.finding:visible:has-text("split-mismatch") button').click();
  await drawn(page);
  const [mark, map] = await Promise.all(['#mark', '#heatmap'].map((box) => page.locator(box).boundingBox()));
  assert.ok(mark && map && map.y >= 0 && map.y < 200);
  const { at } = results.designs[1].findings.find((/** @type {{code: string}} */ { code }) => code === 'split-mismatch');
  for (const [y, isInside] of /** @type {const} */ ([[-8, false], [8, true], [mark.height - 8, true], [mark.height + 8, false]])) {
    await page.mouse.move(mark.x + mark.width / 2, mark.y + y);
    const key = await text(page, '#tooltip .key >> nth=0');
    assert.equal(at.start <= key && key < at.end, isInside, key);
  }
});

pageTest('the keyboard alone reaches a design, the probe, the zoom and playback', path, async (page) => {
  const tabTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; await page.locator(`${selector}:focus`).count() === 0; presses++) {
      assert.ok(presses < 20, selector);
      await page.keyboard.press('Tab');
    }
  };
  await tabTo('.card [data-choose="2"]');
  await page.keyboard.press('Enter');
  await tabTo('#heatmap');
  await page.keyboard.press('Shift+ArrowLeft');
  assert.match(await text(page, '#tooltip'), /24m\s+Keys from\s+[34]_/);
  const whole = await pixels(page, '#heat');
  await page.keyboard.press('+');
  assert.notEqual(await pixels(page, '#heat'), whole);
  await page.keyboard.press('0');
  assert.equal(await pixels(page, '#heat'), whole);
  await page.keyboard.press('Enter');
  assert.equal(await text(page, '#clock'), '24m');
  await tabTo('#scrubber');
  await page.keyboard.press('Home');
  assert.equal(await text(page, '#clock'), '0s');
  await tabTo('#next');
  await page.keyboard.press('Space');
  assert.match(await text(page, '#event-place'), /event 1 of/);
});
