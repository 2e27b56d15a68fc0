// The labels beside and below the heatmap.

import { byId, element, tick } from './dom.js';
import { formatTime } from './format.js';
import { across, down } from './state.js';

/** @import { State } from './state.js' */

const ROUND_SECONDS = [
  ...[1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
  ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3_600),
  ...[1, 2, 5, 10, 30, 60, 120, 365, 1_825, 3_650, 18_250].map((days) => days * 86_400),
];
const KEY_SPACING = 40;
const CHARACTER_WIDTH = 0.61;

/** @param {State} state */
export function drawTimeAxis({ now: { view } }) {
  const axis = byId('time-axis');
  const [length, room] = [view.to - view.from, view.from > view.to - view.from ? 130 : 80];
  const step = ROUND_SECONDS.find((step) => (step / length) * axis.clientWidth >= room) ?? length;
  const ticks = [];
  for (let count = Math.ceil(view.from / step); count * step <= view.to; count++) {
    ticks.push(tick(across(view, count * step), formatTime(count * step, 6)));
  }
  axis.replaceChildren(...ticks);
}

/**
 * Labels the bands, and once those are far apart the regions' boundaries too.
 * @param {State} state
 */
export function drawKeyAxis({ table, history, now: { view } }) {
  const axis = byId('key-axis');
  const bands = table.keys.map((key, band) => ({ key, place: band / table.keys.length }));
  const bounds = history.lives.filter((life) => life.region.table === table.id).map((life) => life.start);
  const isClose = (view.bottom - view.top) * bands.length * KEY_SPACING < axis.clientHeight;
  /** @type {typeof bands} */
  const labels = [];
  for (const label of isClose ? [...bands, ...bounds].sort((a, b) => a.place - b.place) : bands) {
    const last = labels.at(-1);
    const gap = last ? (down(view, label.place) - down(view, last.place)) * axis.clientHeight : Infinity;
    const isInView = label.place >= view.top && label.place <= view.bottom;
    if (isInView && gap >= KEY_SPACING && label.key !== last?.key) labels.push(label);
  }
  const room = Math.floor((axis.clientWidth - 8) / (parseFloat(getComputedStyle(axis).fontSize) * CHARACTER_WIDTH));
  const shorten = shortener(labels.map(({ key }) => key).filter(Boolean), room);
  axis.replaceChildren(...labels.map(({ key, place }) =>
    element('span', { style: `top: ${down(view, place) * 100}%`, title: key }, key ? shorten(key) : '(first)')));
}

/**
 * Where the keys start alike for so long that the labels would too, that start is left out.
 * @param {string[]} keys @param {number} room
 */
function shortener(keys, room) {
  const common = [...keys[0] ?? ''].findIndex((character, at) => keys.some((key) => key[at] !== character));
  const skipped = keys[0]?.slice(0, Math.max(0, common - 2)).replace(/\\(x.?)?$/, '').length;
  return (/** @type {string} */ key) => (common + 4 > room && key.length > room ? `…${key.slice(skipped)}` : key);
}
