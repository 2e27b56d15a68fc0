// The picture of the cluster: a row for each server, with its regions as wide as they are large.

import { byId, freshCanvas, pointerIn } from './dom.js';
import { compact, counted, formatSize, largest } from './format.js';

/** @import { Surface } from './dom.js' */
/** @import { History, Life, RegionState } from './history.js' */
/** @import { State } from './state.js' */
/** @typedef {ReturnType<History['serversAt']>[number]} Server */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{box: Box, region: RegionState}} Tile */

const PADDING = 10;
const THINNEST_ROW = 5;
const THICKEST_ROW = 64;
/** With more regions than this nobody could follow one, and they jump to their places. */
const MOST_GLIDING = 500;
/** In milliseconds: each time, a region covers about two thirds of its way. */
const GLIDE = 110;
const CLUSTER_FONT = '11px Inter, system-ui, sans-serif';

/** @param {State} state */
export function mountCluster(state) {
  const canvas = byId('cluster');
  /** @type {Map<Life, Tile>} */
  let shown = new Map();
  let [frame, drawnAt, summary] = [0, 0, ''];
  const draw = () => {
    cancelAnimationFrame(frame);
    const surface = freshCanvas(canvas);
    const servers = state.history.serversAt(state.now.moment);
    const rows = serverRows(surface, servers.length);
    const tiles = layOut(servers, rows, state.history.largestSize);
    const glides = tiles.length <= MOST_GLIDING && !matchMedia('(prefers-reduced-motion)').matches;
    const pace = 1 - Math.exp(-Math.min(performance.now() - drawnAt, 40) / GLIDE);
    const isMoving = glides && tiles.filter((tile) => glide(tile, shown, state.history, pace)).length > 0;
    [shown, drawnAt] = [new Map(tiles.map((tile) => [tile.region.life, tile])), performance.now()];
    paintServers(surface, state, servers, rows);
    paintTiles(surface, state, tiles);
    const size = formatSize(total(tiles.map((tile) => tile.region), 'size'));
    const holders = counted(servers.filter((server) => server.regions.length).length, 'server');
    summary = `${counted(tiles.length, 'region')} on ${holders}, ${size} in all.`;
    byId('cluster-text').textContent = summary;
    if (isMoving) frame = requestAnimationFrame(draw);
  };
  state.watch(['moment', 'looks'], draw);
  byId('load-legend').replaceChildren(...state.scales.region.legend('Writes a second to a region; its width is its size'));
  canvas.onpointerleave = (event) => event.pointerType !== 'touch' && (byId('cluster-text').textContent = summary);
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const point = pointerIn(event, canvas);
    const [x, y] = [point.x * canvas.clientWidth, point.y * canvas.clientHeight];
    const tile = [...shown.values()].find(({ box }) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height);
    byId('cluster-text').textContent = tile ? describeRegion(state, tile.region) : summary;
  };
}

/** @param {State} state @param {RegionState} region */
function describeRegion({ design }, { life, server, size, rate }) {
  const keys = `['${life.start.key}', '${life.end.key}')`;
  return `${life.region.name} on ${design.servers[server]}: ${formatSize(size)}, ${compact(rate)} writes a second, ${keys}`;
}

/** @param {RegionState[]} regions @param {'size' | 'rate'} figure */
const total = (regions, figure) => regions.reduce((sum, region) => sum + region[figure], 0);

/**
 * The room for each server's regions. Rows that would be too thin go on in further columns.
 * @param {Surface} surface @param {number} count @returns {Box[]}
 */
function serverRows({ width, height }, count) {
  const room = height - 2 * PADDING;
  const columns = Math.min(Math.ceil((count * THINNEST_ROW) / room), Math.ceil(Math.sqrt(count)));
  const deep = Math.ceil(count / columns);
  const [pitch, span] = [Math.min(THICKEST_ROW, room / deep), (width - 2 * PADDING) / columns];
  const [before, after] = columns === 1 ? [38, 46] : [0, 2];
  return Array.from({ length: count }, (_, server) => ({
    x: PADDING + Math.floor(server / deep) * span + before,
    y: (height - deep * pitch) / 2 + ((server % deep) + 0.09) * pitch,
    width: span - before - after,
    height: pitch * 0.82,
  }));
}

/**
 * Every region gets a sliver, so that an empty one shows, and the rest goes by size.
 * @param {Server[]} servers @param {Box[]} rows @param {number} largestRegion @returns {Tile[]}
 */
function layOut(servers, rows, largestRegion) {
  const most = largest(servers.map((server) => server.regions.length));
  const sliver = Math.min(8, rows[0].width / 4 / most);
  const fullest = Math.max(1, 1.5 * largestRegion, largest(servers.map((server) => total(server.regions, 'size'))));
  const perByte = (rows[0].width - most * sliver) / fullest;
  return servers.flatMap((server, at) => {
    let { x } = rows[at];
    return server.regions.map((region) => {
      const box = { x, y: rows[at].y, width: sliver + region.size * perByte, height: rows[at].height };
      x += box.width;
      return { box, region };
    });
  });
}

/**
 * Holds a tile back toward where it, or its parent, was last drawn. Says whether it has further to go.
 * @param {Tile} tile @param {Map<Life, Tile>} shown @param {History} history @param {number} pace
 */
function glide({ box, region: { life } }, shown, history, pace) {
  const before = (shown.get(life) ?? shown.get(history.lives[life.region.parents[0]]))?.box;
  const sides = /** @type {const} */ (['x', 'y', 'width']);
  if (!before || sides.every((side) => Math.abs(box[side] - before[side]) < 0.5)) return false;
  for (const side of sides) box[side] = before[side] + (box[side] - before[side]) * pace;
  return true;
}

/** @param {Surface} surface @param {State} state @param {Server[]} servers @param {Box[]} rows */
function paintServers({ pen, width, height }, { data }, servers, rows) {
  pen.fillStyle = data.unwritten;
  pen.fillRect(0, 0, width, height);
  pen.font = CLUSTER_FONT;
  pen.textBaseline = 'middle';
  const labelEvery = Math.ceil(11 / rows[0].height);
  servers.forEach(({ name, status, regions }, at) => {
    const { x, y, width, height } = rows[at];
    pen.fillStyle = status ? '#0f0f18' : '#171826';
    pen.fillRect(x, y, width, height);
    if (rows[0].x === PADDING || at % labelEvery) return;
    const rate = total(regions, 'rate');
    pen.fillStyle = status ? '#7d8296' : '#c9ccda';
    pen.textAlign = 'left';
    pen.fillText(name, PADDING, y + height / 2);
    pen.textAlign = 'right';
    pen.fillText(status, x + width - 6, y + height / 2);
    if (rate) pen.fillText(`${compact(Number(rate.toPrecision(2)))}/s`, x + width + 46, y + height / 2);
  });
}

/** @param {Surface} surface @param {State} state @param {Tile[]} tiles */
function paintTiles({ pen }, { scales, design, history, now: { moment } }, tiles) {
  const event = design.events[moment.done - 1];
  const subject = event?.at === moment.time ? history.lives[event.region ?? -1] : undefined;
  pen.textAlign = 'center';
  for (const { box: { x, y, width, height }, region: { life, rate } } of tiles) {
    const level = scales.region.level(rate);
    const drawn = width - Math.min(2, width / 5);
    pen.fillStyle = level ? scales.region.ramp[level] : '#3a3e54';
    pen.fillRect(x, y, drawn, height);
    if (subject === life || subject?.children.includes(life)) {
      pen.strokeStyle = '#38bdf8';
      pen.lineWidth = 2.5;
      pen.strokeRect(x, y, drawn, height);
    }
    if (height < 12 || drawn < 7 * life.region.name.length) continue;
    pen.fillStyle = level > 0.6 * scales.region.ramp.length ? '#000' : '#fff';
    pen.fillText(life.region.name, x + drawn / 2, y + height / 2);
  }
}
