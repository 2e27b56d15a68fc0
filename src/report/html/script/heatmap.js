// The heatmap's controls: layers, the probe and its tooltip, and zooming.

import { drawKeyAxis, drawTimeAxis } from './axes.js';
import { serverLegend } from './colours.js';
import { all, byId, element, freshCanvas, placeBox, pointerIn } from './dom.js';
import { clamp, compact, formatSize, formatTime } from './format.js';
import { paintHeatmap } from './painting.js';
import { across, down } from './state.js';

/** @import { Point } from './dom.js' */
/** @import { State } from './state.js' */
/** @import { Layer } from './types.js' */

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 6;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOM_KEYS = { '+': 0.5, '=': 0.5, '-': 2, 0: Infinity, Escape: Infinity };

/** @param {State} state */
export function mountHeatmap(state) {
  state.watch(['layer', 'table'], () => drawLayerChoice(state));
  state.watch(['layer', 'view', 'looks'], () => {
    paintHeatmap(freshCanvas(byId('heat')), state);
    drawTimeAxis(state);
    drawKeyAxis(state);
  });
  state.watch(['view', 'mark'], () => {
    const { view, mark } = state.now;
    const corner = (/** @type {number} */ time, /** @type {number} */ place) =>
      ({ x: clamp(across(view, time), 0, 1), y: clamp(down(view, place), 0, 1) });
    const isInView = mark && mark.from <= view.to && mark.to >= view.from && mark.top <= view.bottom && mark.bottom >= view.top;
    placeBox(byId('mark'), isInView ? [corner(mark.from, mark.top), corner(mark.to, mark.bottom)] : null);
  });
  for (const button of all('[data-layer]')) {
    button.onclick = () => state.set({ layer: /** @type {Layer} */ (button.dataset.layer) });
  }
  const middle = () => ({ x: clamp(across(state.now.view, state.now.moment.time), 0, 1), y: 0.5 });
  byId('zoom-in').onclick = () => zoomAbout(state, middle(), 0.5);
  byId('zoom-out').onclick = () => zoomAbout(state, middle(), 2);
  byId('zoom-reset').onclick = byId('heatmap').ondblclick = () => state.zoom(state.wholeOf(state.now.design));
  listenToPointer(state, byId('heatmap'));
  listenToKeys(state, byId('heatmap'));
}

/** @param {State} state */
function drawLayerChoice({ now: { layer }, table, design, scales }) {
  for (const button of all('[data-layer]')) {
    button.ariaPressed = String(button.dataset.layer === layer);
    button.toggleAttribute('disabled', button.dataset.layer === 'reads' && !table.reads);
  }
  const band = `each 1/${table.keys.length} of the key axis`;
  const captions = { writes: `Writes a second in ${band}`, reads: `Gets and scans a second that touch ${band}`, size: 'Store files and memstore of each region' };
  byId('legend').replaceChildren(...layer === 'server' ? serverLegend(design.servers) : scales[layer].legend(captions[layer]));
}

/** @param {State} state @param {number} share */
const placeAt = ({ now: { view } }, share) => view.top + share * (view.bottom - view.top);

/** @param {State} state @param {Point} a @param {Point} b */
function zoomBetween(state, a, b) {
  const [from, to] = [Math.min(a.x, b.x), Math.max(a.x, b.x)].map((share) => state.timeAt(share));
  const [top, bottom] = [Math.min(a.y, b.y), Math.max(a.y, b.y)].map((share) => placeAt(state, share));
  state.zoom({ from, to, top, bottom });
}

/** @param {State} state @param {Point} point @param {number} factor */
function zoomAbout(state, { x, y }, factor) {
  if (factor === Infinity) return state.zoom(state.wholeOf(state.now.design));
  zoomBetween(state, { x: x - x * factor, y: y - y * factor }, { x: x + (1 - x) * factor, y: y + (1 - y) * factor });
}

/** @param {State} state @param {HTMLElement} map */
function listenToPointer(state, map) {
  /** @type {Point | null} */
  let anchor = null;
  /** A drag along one axis leaves the other whole. */
  const dragged = (/** @type {Point} */ point) => {
    if (!anchor) return null;
    const isWide = Math.abs(point.x - anchor.x) * map.clientWidth >= LEAST_DRAG;
    const isTall = Math.abs(point.y - anchor.y) * map.clientHeight >= LEAST_DRAG;
    const corner = (/** @type {Point} */ { x, y }, /** @type {number} */ edge) => ({ x: isWide ? x : edge, y: isTall ? y : edge });
    return isWide || isTall ? [corner(anchor, 0), corner(point, 1)] : null;
  };
  const release = () => placeBox(byId('selection'), anchor = null);
  map.onpointerdown = (event) => {
    if (event.button !== 0) return;
    map.setPointerCapture(event.pointerId);
    anchor = pointerIn(event, map);
  };
  map.onpointermove = (event) => {
    const corners = dragged(pointerIn(event, map));
    placeBox(byId('selection'), corners);
    showProbe(state, corners ? null : pointerIn(event, map));
  };
  map.onpointerup = (event) => {
    const point = pointerIn(event, map);
    const corners = dragged(point);
    if (corners) zoomBetween(state, corners[0], corners[1]);
    else if (anchor) state.seek(state.timeAt(point.x));
    showProbe(state, corners ? null : point);
    release();
  };
  map.onpointercancel = release;
  // A finger leaves as it lifts, and the tooltip of its tap should stay.
  map.onpointerleave = (event) => event.pointerType !== 'touch' && showProbe(state, null);
  map.onblur = () => showProbe(state, null);
}

/** @param {State} state @param {HTMLElement} map */
function listenToKeys(state, map) {
  let point = { x: 0.5, y: 0.5 };
  map.onkeydown = (event) => {
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || factor || event.key === 'Enter')) return;
    event.preventDefault();
    if (arrow) {
      const stride = event.shiftKey ? 0.1 : 0.02;
      const [x, y] = [point.x + arrow[0] * stride, point.y + arrow[1] * stride];
      point = { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
      // At an edge the probe pushes the view along.
      const push = { x: x - point.x, y: y - point.y };
      if (push.x || push.y) zoomBetween(state, push, { x: push.x + 1, y: push.y + 1 });
    } else if (factor) zoomAbout(state, point, factor);
    else state.seek(state.timeAt(point.x));
    showProbe(state, point);
  };
}

/** @param {State} state @param {Point | null} point */
function showProbe(state, point) {
  const [map, probe, tooltip] = [byId('heatmap'), byId('probe'), byId('tooltip')];
  probe.hidden = tooltip.hidden = !point;
  state.set({ hover: point && state.timeAt(point.x) });
  if (!point) return;
  const rows = describePlace(state, state.timeAt(point.x), Math.min(placeAt(state, point.y), 1 - 1e-9));
  tooltip.replaceChildren(element('dl', {}, ...rows.flatMap(([name, value, kind = '']) =>
    [element('dt', {}, name), element('dd', { class: kind }, value)])));
  const [x, y] = [point.x * map.clientWidth, point.y * map.clientHeight];
  const left = point.x < 0.5 ? x + 16 : x - 16 - tooltip.offsetWidth;
  probe.style.cssText = `left: ${x}px; top: ${y}px`;
  tooltip.style.left = `${clamp(left, 0, map.clientWidth - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${point.y < 0.5 ? y + 16 : y - 16 - tooltip.offsetHeight}px`;
}

/** @param {State} state @param {number} time @param {number} place */
function describePlace({ table, design, history }, time, place) {
  const band = Math.floor(place * table.keys.length);
  const cell = band * table.columns + Math.min(table.columns - 1, Math.floor((time / design.elapsed) * table.columns));
  const rate = (/** @type {number} */ rate) => (rate ? `about ${compact(rate)} a second` : 'none sampled');
  const rows = [
    ['Time', formatTime(time)],
    ['Keys from', table.keys[band] || '(first)', 'key'],
    ['to', table.keys[band + 1] ?? '(last)', 'key'],
    ['Writes', rate(table.writes[cell])],
  ];
  if (table.reads) rows.push(['Reads', rate(table.reads[cell])]);
  const found = history.regionAt(table.id, place, time);
  if (!found) return rows;
  const { life, server, size } = found;
  return rows.concat([
    ['Region', `${life.region.name} on ${design.servers[server]}: ${formatSize(size)}, ${compact(found.rate)} writes a second`],
    ['from', life.start.key || '(first)', 'key'],
    ['to', life.end.key || '(last)', 'key'],
  ]);
}
