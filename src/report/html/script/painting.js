// The heatmap's layers.

import { serverColour } from './colours.js';
import { across, down } from './state.js';

/** @import { Scale } from './colours.js' */
/** @import { Surface } from './dom.js' */
/** @import { Life } from './history.js' */
/** @import { State } from './state.js' */
/** @import { Area, Data } from './types.js' */

/** The boundaries of thinner regions would hide the heat. */
const THINNEST = 4;
/** How many pixels a thumbnail widens a line by, on each side. */
const THUMBNAIL_REACH = 0.9;

/** @param {Surface} surface @param {State} state */
export function paintHeatmap(surface, state) {
  const { table, scales, now: { view, layer } } = state;
  const isInView = (/** @type {Life} */ life) =>
    life.region.table === table.id && life.end.place > view.top && life.start.place < view.bottom;
  const lives = state.history.lives.filter(isInView);
  if (layer === 'size') {
    paintRegions(surface, view, lives, ({ cuts, region: { sizes } }) =>
      cuts.slice(0, -1).map((from, at) => ({ from, colour: scales.size.colour((sizes[at] + sizes[at + 1]) / 2) })));
  } else if (layer === 'server') {
    paintRegions(surface, view, lives, ({ stays }) => stays.map(({ from, server }) => ({ from, colour: serverColour(server) })));
    const veil = (/** @type {number} */ rate) => [255, 255, 255, 255 * (scales.writes.level(rate) / state.data.ramp.length) ** 1.5];
    paintGrid(surface, state.design.elapsed, view, table.columns, table.writes.map(veil));
  } else {
    const cells = colourCells(state.data, table.columns, table[layer] ?? [], scales[layer]);
    paintGrid(surface, state.design.elapsed, view, table.columns, cells);
  }
  paintBoundaries(surface, view, lives, layer === 'writes' || layer === 'reads' ? '#ffffff48' : '#00000070');
}

/**
 * A design's writes in small. Each band takes the highest rate near it, so that a thin
 * line stays as bright as it is on the heatmap.
 * @param {Surface} surface @param {State} state @param {number} design
 */
export function paintThumbnail(surface, state, design) {
  const { elapsed, tables: [{ columns, keys, writes }] } = state.data.designs[design];
  const reach = Math.floor((keys.length / Math.max(1, surface.height)) * THUMBNAIL_REACH);
  const rates = writes.map((_, at) => {
    let most = 0;
    for (let band = -reach; band <= reach; band++) most = Math.max(most, writes[at + band * columns] ?? 0);
    return most;
  });
  paintGrid(surface, elapsed, state.wholeOf(design), columns, colourCells(state.data, columns, rates, state.scales.writes));
}

/** @param {Data} data @param {number} columns @param {number[]} rates @param {Scale} scale */
function colourCells({ ramp, unwritten }, columns, rates, scale) {
  const [dark, ...levels] = [unwritten, ...ramp].map((hex) => [...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)), 255]);
  let isReached = false;
  return rates.map((rate, at) => {
    isReached = rate > 0 || (isReached && at % columns > 0);
    return isReached ? levels[scale.level(rate)] : dark;
  });
}

/**
 * @param {Surface} surface @param {number} elapsed @param {Area} view @param {number} columns
 * @param {number[][]} cells Red, green, blue and opacity, band after band.
 */
function paintGrid({ pen, width, height }, elapsed, view, columns, cells) {
  const image = new ImageData(columns, cells.length / columns);
  cells.forEach((cell, at) => image.data.set(cell, 4 * at));
  const source = new OffscreenCanvas(columns, image.height);
  source.getContext('2d')?.putImageData(image, 0, 0);
  const [left, right] = [view.from, view.to].map((time) => (time / elapsed) * columns);
  const [top, bottom] = [view.top * image.height, view.bottom * image.height];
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
    // The new boundary branches from the parent's own.
    const point = y(life.children[0].end.place);
    lines.moveTo(to, top);
    lines.lineTo(to, point);
    if (life.children.some((child) => thickness(child) < 2 * THINNEST)) continue;
    dots.moveTo(to + 2, point);
    dots.arc(to, point, 2, 0, 2 * Math.PI);
  }
  pen.strokeStyle = colour;
  pen.stroke(lines);
  pen.fillStyle = '#ffffffd0';
  pen.fill(dots);
}
