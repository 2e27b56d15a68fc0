// Awkward text, small screens, and runs that are very small or very large.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pageTests, pixels, point, regionsim, report, text } from './browser.js';

const pageTest = await pageTests();
const AWKWARD = fileURLToPath(new URL('awkward.toml', import.meta.url));
const awkward = report([AWKWARD]);

pageTest('markup, quotes, control bytes and Chinese stay text', awkward.page, async (page) => {
  assert.equal(await text(page, 'h1'), '</script><img src=x onerror=alert(1)> "双引号" & \'so\' \\x1B[31m\\x07\uFFFF');
  assert.deepEqual(await page.locator('.card h2').allInnerTexts(), ['=cmd("计算") </script>\\x07', '../@SUM(1,2)\\x0A第二行']);
  assert.equal(await text(page, '.reads:visible td:first-child'), '<b>读</b>\\x1B[2J');
  assert.match(await text(page, 'pre'), /# <\/script><script>alert\(1\)<\/script> <!--/);
  await page.click('#next');
  await point(page, 0.5, 0.5);
  for (const part of ['#tooltip', '#regions', '#event-text']) {
    assert.ok((await text(page, part)).includes('=cmd()</script>"\\xE9\\x94\\xAE"\\x1B'), part);
  }
  assert.deepEqual([await page.locator('script').count(), await page.locator('img').count()], [2, 0]);
});

const outage = report(['outage']);

pageTest('modelled figures are marked, and equal the JSON’s', outage.page, async (page) => {
  const [design] = outage.results.designs;
  const sustains = await page.locator('.card dl div:has-text("sustains*") dd').first().innerText();
  assert.equal(sustains, `${Number((design.max_writes_per_s / 1000).toFixed(1))}k/s`);
  await page.locator('#scrubber').fill('605');
  const backlog = await text(page, '.chart:has-text("Backlog (modelled)") h3 span');
  assert.equal(backlog, `${Number((design.timeline[60].backlog / 1e6).toPrecision(3))}M`);
  assert.match(await text(page, '.chart:has-text("Latency (modelled)") h3 span'), /^p50 \d+m.*, p99 \d+m/);
});

for (const [name, { page: path }] of Object.entries({ awkward, outage })) {
  pageTest(`the ${name} page fits a phone, and a tap shows the tooltip`, path, async (page) => {
    await page.tap('#heatmap');
    assert.match(await text(page, '#tooltip'), /Region/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }, { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: 'dark' });
}

for (const setting of ['workload.writes=1', 'cluster.servers=1', 'cluster.servers=1000']) {
  pageTest(`with ${setting}, every control works and every figure is a number`, report([AWKWARD, '--set', setting]).page, async (page) => {
    for (const control of await page.locator('#explorer button:enabled').all()) await control.click();
    await point(page, 0.5, 0.5);
    assert.doesNotMatch(await text(page, 'main'), /NaN|undefined|Infinity/);
  });
}

const session = "create 't', 'f', SPLITS => ['5']\nload 't', 1000, '{md5(id)}'\nreport 'load.html'\n";

pageTest('the shell’s page has the pictures and the regions', join(regionsim(['shell'], session), 'load.html'), async (page) => {
  await point(page, 0.5, 0.1);
  assert.match(await text(page, '#tooltip'), /r1 on rs\d[^]*to\s+5$/);
  assert.equal(await page.locator('#regions tbody tr').count(), 2);
});

const events = { '12h': "crash 'rs3'", '16h': "merge_region '#1', '#2'", '20h': 'add_servers 1' };
const eventList = Object.entries(events).map(([at, statement]) => `{ at = "${at}", do = "${statement}" }`);
const eventful = report(['outage', '--design', '8-regions', '--set', 'design.1.expect=', '--set', `event=[${eventList}]`]);

pageTest('playback follows a crash, a merge and a new server', eventful.page, async (page) => {
  for (const [hour, cluster] of Object.entries({ 6: '8 regions on 8', 15: '8 regions on 7', 18: '7 regions on 7' })) {
    await page.locator('#scrubber').fill(String(Math.round((Number(hour) / 24) * 1000)));
    assert.ok((await text(page, '#cluster-text')).startsWith(cluster), `${hour}h: ${await text(page, '#cluster-text')}`);
  }
  await page.click('#next');
  assert.match(await text(page, '#event-text'), /^rs9 joins/);
});

const month = report(['production-month']);

pageTest('10,000 regions take under 5 MB, and scrubbing redraws only the cluster', month.page, async (page) => {
  const { length } = month.results.designs[0].regions;
  assert.ok(length > 10_000 && statSync(month.page).size < 5e6);
  assert.ok((await text(page, '#cluster-text')).startsWith(`${length.toLocaleString('en-US')} regions on 50 servers`));
  const end = await pixels(page, '#cluster');
  // A canvas is sized afresh whenever it is drawn.
  const redrawn = await page.evaluateHandle(() => {
    const ids = new Set();
    const watcher = new MutationObserver((changes) => changes.forEach(({ target }) => ids.add(/** @type {Element} */ (target).id)));
    watcher.observe(document.body, { subtree: true, attributeFilter: ['width'] });
    return ids;
  });
  await page.locator('#scrubber').fill('900');
  assert.notEqual(await pixels(page, '#cluster'), end);
  assert.deepEqual(await redrawn.evaluate((ids) => [...ids]), ['cluster']);
});
