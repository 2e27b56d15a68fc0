// Unpacks the data, and starts each part of the page.

import { mountCharts } from './charts.js';
import { mountCluster } from './cluster.js';
import { all, byId, element, freshCanvas } from './dom.js';
import { mountHeatmap } from './heatmap.js';
import { paintThumbnail } from './painting.js';
import { mountPlayback } from './playback.js';
import { mountRegions } from './regions.js';
import { State } from './state.js';

/** @import { Data } from './types.js' */

/** @returns {Promise<Data>} */
function unpack() {
  const text = atob(byId('data').textContent ?? '');
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** @param {State} state */
function mountChoices(state) {
  const tables = /** @type {HTMLSelectElement} */ (byId('table'));
  tables.onchange = () => state.choose(state.now.design, tables.selectedIndex);
  for (const button of all('[data-choose]')) button.onclick = () => state.choose(Number(button.dataset.choose), 0);
  state.watch(['design'], () => {
    const chosen = String(state.now.design);
    for (const button of all('[data-choose]')) button.ariaPressed = String(button.dataset.choose === chosen);
    for (const part of all('[data-design]')) part.hidden = part.dataset.design !== chosen;
    tables.replaceChildren(...state.design.tables.map(({ name }) => element('option', {}, `table ${name}`)));
    tables.selectedIndex = state.now.table;
    tables.hidden = tables.length < 2;
  });
}

/** @param {State} state */
function mountThumbnails(state) {
  state.watch(['looks'], () => all('[data-thumbnail]').forEach((canvas, design) => paintThumbnail(freshCanvas(canvas), state, design)));
}

/** @param {State} state */
function mountFindings(state) {
  for (const button of all('[data-place]')) {
    const [table, from, to, top, bottom] = (button.dataset.place ?? '').split(' ').map(Number);
    button.onclick = () => {
      // The view keeps enough around the place to show what it is part of.
      const [wide, tall] = [state.design.elapsed / 5, 1 / 5];
      state.choose(state.now.design, table);
      state.zoom({ from: from - wide, to: to + wide, top: top - tall, bottom: bottom + tall });
      state.set({ mark: { from, to, top, bottom } });
      state.seek(Math.min((from + to) / 2, state.design.elapsed));
      byId('explorer').scrollIntoView();
      byId('heatmap').focus({ preventScroll: true });
    };
  }
}

/** @param {State} state */
function start(state) {
  const parts = [mountChoices, mountThumbnails, mountHeatmap, mountCharts, mountPlayback, mountCluster, mountFindings, mountRegions];
  for (const mount of parts) mount(state);
  const redraw = () => state.set({ looks: state.now.looks + 1 });
  const sizes = new ResizeObserver(redraw);
  for (const id of ['heat', 'cluster']) sizes.observe(byId(id));
  matchMedia('(prefers-color-scheme: dark)').onchange = redraw;
}

start(new State(await unpack()));
