// The figures of each step, drawn under the heatmap on its axis of time, and the cursor that they share.

import { byId, element, freshCanvas, pointerIn } from './dom.js';
import { clamp, compact, formatLatency, grouped, largest, percent } from './format.js';
import { across } from './state.js';

/** @import { Surface } from './dom.js' */
/** @import { State } from './state.js' */
/** @import { Steps } from './types.js' */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} kind
 * @property {HTMLElement[]} [legend]
 * @property {(height: number) => [number, string][]} labels Each at its share of the way down.
 * @property {(surface: Surface, edges: number[]) => void} paint With each step's edges in pixels.
 * @property {(step: number) => string} read
 */

/** @param {State} state */
export function mountCharts(state) {
  /** @type {ReturnType<typeof buildChart>[]} */
  let charts = [];
  state.watch(['design'], () => {
    charts = chartsOf(state).map((chart) => buildChart(state, chart));
    byId('charts').replaceChildren(...charts.map((chart) => chart.root));
  });
  state.watch(['view', 'looks'], () => charts.forEach((chart) => chart.draw()));
  state.watch(['view', 'moment', 'hover'], () => {
    const time = state.now.hover ?? state.now.moment.time;
    const share = across(state.now.view, time);
    const { style } = byId('explorer');
    style.setProperty('--cursor', `${share * 100}%`);
    style.setProperty('--cursor-display', share === clamp(share, 0, 1) ? 'block' : 'none');
    for (const chart of charts) chart.read(state.history.stepAt(time));
  });
}

/** @param {State} state @param {Chart} chart */
function buildChart(state, chart) {
  const [readout, gutter] = [element('span'), element('div', { class: 'gutter', 'aria-hidden': 'true' })];
  const canvas = element('canvas', { role: 'img', 'aria-label': `${chart.title} over time` });
  const surface = element('div', { class: 'surface' }, canvas, element('i', { class: 'cursor' }));
  surface.onpointermove = surface.onpointerdown = (event) => {
    const hover = state.timeAt(pointerIn(event, surface).x);
    state.set({ hover });
    if (event.buttons) state.seek(hover);
  };
  surface.onpointerleave = () => state.set({ hover: null });
  const draw = () => {
    const fresh = freshCanvas(canvas);
    fresh.pen.fillStyle = fresh.pen.strokeStyle = getComputedStyle(canvas).color;
    chart.paint(fresh, [0, ...state.design.steps.ends].map((time) => Math.round(across(state.now.view, time) * fresh.width)));
    gutter.replaceChildren(...chart.labels(fresh.height).map(([share, text]) => element('span', { style: `top: ${share * 100}%` }, text)));
  };
  const root = element('div', { class: `plot chart ${chart.kind}` }, element('h3', {}, chart.title, readout), gutter, surface);
  if (chart.legend) root.append(element('div', { class: 'legend' }, ...chart.legend));
  return { root, draw, read: (/** @type {number} */ step) => (readout.textContent = chart.read(step)) };
}

/** @param {State} state @returns {Chart[]} */
function chartsOf(state) {
  const { steps } = state.design;
  /** All designs share each chart's scale. */
  const peak = (/** @type {Exclude<keyof Steps, 'load'>} */ name) =>
    largest(state.data.designs.flatMap((design) => design.steps[name].map((value) => value ?? 0)));
  const latency = (/** @type {number} */ step) => {
    const [p50, p99] = [steps.p50[step], steps.p99[step]];
    return p50 === null || p99 === null ? 'no writes' : `p50 ${formatLatency(p50)}, p99 ${formatLatency(p99)}`;
  };
  return [
    loadChart(state),
    ...lineChart('Busiest server’s share of a burst', [steps.heat], peak('heat'), percent),
    ...lineChart('Regions', [steps.regions], peak('regions'), grouped),
    ...lineChart('Backlog (modelled)', [steps.backlog], peak('backlog'), compact),
    ...lineChart('Latency (modelled)', [steps.p99, steps.p50], peak('p99'), formatLatency).map((chart) => ({ ...chart, read: latency })),
  ];
}

/**
 * None if the run has no such figure.
 * @param {string} title @param {(number | null)[][]} series @param {number} peak
 * @param {(value: number) => string} spell @returns {Chart[]}
 */
function lineChart(title, series, peak, spell) {
  /** @type {Chart['paint']} */
  const paint = ({ pen, height }, edges) => {
    for (const values of series) {
      const line = new Path2D();
      values.forEach((value, step) => {
        const y = height - 1 - ((value ?? 0) / (peak || 1)) * (height - 6);
        line.lineTo(edges[step], y);
        line.lineTo(edges[step + 1], y);
      });
      pen.globalAlpha = 1;
      pen.lineWidth = 1.5;
      pen.stroke(line);
      line.lineTo(edges[values.length], height);
      line.lineTo(edges[0], height);
      pen.globalAlpha = 0.18;
      pen.fill(line);
    }
  };
  /** @type {Chart['labels']} */
  const labels = (height) => [[5 / height, peak ? spell(peak) : ''], [1 - 5 / height, '0']];
  return series[0].length ? [{ title, kind: 'line', labels, paint, read: (step) => spell(series[0][step] ?? 0) }] : [];
}

/**
 * A lane for each server. Where servers outnumber the pixels, a lane shows the busiest of several.
 * @param {State} state @returns {Chart}
 */
function loadChart({ design: { servers, steps: { load, ends } }, scales, data }) {
  return {
    title: 'Load by server',
    kind: 'lanes',
    legend: scales.load.legend('Writes a second to a server'),
    labels: (height) => servers
      .map((name, server) => /** @type {[number, string]} */ ([(server + 0.5) / servers.length, name]))
      .filter((_, server) => server % Math.ceil((servers.length * 11.5) / height) === 0),
    paint: ({ pen, width, height }, edges) => {
      pen.fillStyle = data.unwritten;
      pen.fillRect(0, 0, width, height);
      const lanes = Math.min(servers.length, Math.floor(height));
      const edge = (/** @type {number} */ lane, /** @type {number} */ whole) => Math.round((lane * whole) / lanes);
      for (let lane = 0; lane < lanes; lane++) {
        const own = load.slice(edge(lane, servers.length), edge(lane + 1, servers.length));
        const thickness = edge(lane + 1, height) - edge(lane, height) - (height / lanes >= 6 ? 1 : 0);
        ends.forEach((_, step) => {
          pen.fillStyle = scales.load.colour(largest(own.map((rates) => rates[step])));
          // The next step covers the extra pixel, which leaves no seam at any display scale.
          pen.fillRect(edges[step], edge(lane, height), edges[step + 1] - edges[step] + 1, thickness);
        });
      }
    },
    read: (step) => {
      const rates = load.map((rates) => rates[step]);
      const [most, sum] = [largest(rates), rates.reduce((sum, rate) => sum + rate, 0)];
      return most ? `${servers[rates.indexOf(most)]} takes ${compact(most)} of ${compact(sum)} writes a second` : 'no writes';
    },
  };
}
