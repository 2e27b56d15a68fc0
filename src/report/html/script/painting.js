// The heatmap's layers.

import { serverColour } from './colours.js';
import { across, down } from './state.js';

/** @import { Scale } from './colours.js' */
/** @import { Surface } from './dom.js' */
/** @import { Life } from './history.js' */
/** @import { State } from './state.js' */
/** @import { Area, Table } from './types.js' */

/** The boundaries of thinner regions would hide the heat. */
const THINNEST = 4;

/** @param {Surface} surface @param {State} state */
export function paintHeatmap(surface, state) {
  const { table, scales, now: { view, layer } } = state;
  const isInView = (/** @type {Life} */ life) =>
    life.region.table === table.id && life.end.place > view.top && life.start.place < view.bottom;
  const lives = state.history.lives.filter(isInView);
  const whole = state.wholeOf(state.now.design);
  surface.pen.fillStyle = state.data.ramp[0];
  surface.pen.fillRect(0, 0, surface.width, surface.height);
  if (layer === 'size') {
    paintRegions(surface, view, lives, ({ cuts, region: { sizes } }) =>
      cuts.slice(0, -1).map((from, at) => ({ from, colour: scales.size.colour((sizes[at] + sizes[at + 1]) / 2) })));
  } else if (layer === 'server') {
    paintRegions(surface, view, lives, ({ stays }) => stays.map(({ from, server }) => ({ from, colour: serverColour(server) })));
    const veil = (/** @type {number} */ rate) => [255, 255, 255, 4 * scales.writes.level(rate)];
    paintGrid(surface, view, whole, table, table.writes.map(veil));
  } else {
    paintRates(surface, view, whole, table, table[layer] ?? [], scales[layer]);
  }
  paintBoundaries(surface, view, lives, layer === 'writes' || layer === 'reads' ? '#ffffff48' : '#00000070');
}

/**
 * @param {Surface} surface @param {Area} view @param {Area} whole
 * @param {Table} table @param {number[]} rates @param {Scale} scale
 */
export function paintRates(surface, view, whole, table, rates, scale) {
  const channels = scale.ramp.map((hex) => [...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)), 255]);
  paintGrid(surface, view, whole, table, rates.map((rate) => channels[scale.level(rate)]));
}

/**
 * @param {Surface} surface @param {Area} view @param {Area} whole
 * @param {Table} table @param {number[][]} cells Red, green, blue and opacity.
 */
function paintGrid({ pen, width, height }, view, whole, { columns, keys }, cells) {
  const image = new ImageData(columns, keys.length);
  cells.forEach((cell, at) => image.data.set(cell, 4 * at));
  const source = new OffscreenCanvas(columns, keys.length);
  source.getContext('2d')?.putImageData(image, 0, 0);
  const [left, right] = [view.from, view.to].map((time) => across(whole, time) * columns);
  const [top, bottom] = [view.top * keys.length, view.bottom * keys.length];
  // Shrunk without smoothing, a thin line could fall between two pixels.
  pen.imageSmoothingEnabled = bottom - top > height;
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(source, left, top, right - left, bottom - top, 0, 0, width, height);
}

/**
 * @param {Surface} surface @param {Area} view @param {Life[]} lives
 * @param {(life: Life) => {from: number, colour: string}[]} parts
 */
function paintRegions({ pen, width, height }, view, lives, parts) {
  const snap = (/** @type {number} */ length) => Math.round(length * devicePixelRatio) / devicePixelRatio;
  const x = (/** @type {number} */ time) => snap(across(view, time) * width);
  for (const life of lives) {
    const [top, bottom] = [life.start, life.end].map(({ place }) => snap(down(view, place) * height));
    if (top === bottom) continue;
    parts(life).forEach(({ from, colour }, at, every) => {
      pen.fillStyle = colour;
      pen.fillRect(x(from), top, x(every[at + 1]?.from ?? life.to) - x(from), bottom - top);
    });
  }
}

/** @param {Surface} surface @param {Area} view @param {Life[]} lives @param {string} colour */
function paintBoundaries({ pen, width, height }, view, lives, colour) {
  const x = (/** @type {number} */ time) => Math.round(across(view, time) * width) + 0.5;
  const y = (/** @type {number} */ place) => Math.round(down(view, place) * height) + 0.5;
  const thickness = (/** @type {Life} */ life) => (down(view, life.end.place) - down(view, life.start.place)) * height;
  const [lines, dots] = [new Path2D(), new Path2D()];
  for (const life of lives.filter((life) => thickness(life) >= THINNEST)) {
    const [from, to, top] = [x(life.region.from), x(life.to), y(life.start.place)];
    if (life.start.place > 0) {
      lines.moveTo(from, top);
      lines.lineTo(to, top);
    }
    if (life.children.length !== 2) continue;
    // A split closes the parent with a stroke across it, from which the new boundary branches.
    const point = y(life.children[0].end.place);
    lines.moveTo(to, top);
    lines.lineTo(to, y(life.end.place));
    if (life.children.some((child) => thickness(child) < 2 * THINNEST)) continue;
    dots.moveTo(to + 2, point);
    dots.arc(to, point, 2, 0, 2 * Math.PI);
  }
  pen.strokeStyle = colour;
  pen.stroke(lines);
  pen.fillStyle = '#ffffffd0';
  pen.fill(dots);
}
