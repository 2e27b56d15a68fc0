// Times the frames of a page while it is scrubbed through its last tenth: node tests/browser/scrub.js FILE

import { resolve } from 'node:path';
import { launch, visit } from './browser.js';

const browser = await launch();
const { page } = await visit(browser, resolve(process.argv[2]));
await page.locator('#cluster').scrollIntoViewIfNeeded();
// The thread's own clock leaves out the time that other programs take.
const devtools = await page.context().newCDPSession(page);
await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
const frames = await page.locator('#scrubber').evaluate(async (/** @type {HTMLInputElement} */ scrubber) => {
  const times = [];
  for (let place = 900; place < 1000; place++) {
    const start = performance.now();
    scrubber.valueAsNumber = place;
    scrubber.dispatchEvent(new Event('input'));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
});
console.log(`a frame takes ${frames[50].toFixed(0)} ms at the median, and ${frames[95].toFixed(0)} ms at the 95th percentile`);
const { metrics } = await devtools.send('Performance.getMetrics');
const busy = metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
console.log(`of which ${((busy * 1000) / frames.length).toFixed(1)} ms, on average, is processor time in the page's main thread`);
await browser.close();
