// Makes the README's picture: node tests/browser/picture.js FILE

import { drawn, launch, report, visit } from './browser.js';

const browser = await launch();
const { page } = await visit(browser, report(['hotspot']).page, { viewport: { width: 1280, height: 800 }, colorScheme: 'dark', deviceScaleFactor: 1.5 });
await page.locator('#scrubber').fill('620');
await page.click('#next');
await page.mouse.move(0, 0);
await drawn(page);
const height = await page.locator('#explorer').evaluate((panel) => panel.getBoundingClientRect().bottom + scrollY + 14);
await page.screenshot({ path: process.argv[2], fullPage: true, clip: { x: 0, y: 0, width: 1280, height } });
await browser.close();
