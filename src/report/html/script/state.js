// What the reader has chosen. Each part of the page watches the choices that it shows, and is
// drawn at most once a frame.

import { Scale } from './colours.js';
import { clamp, compact, formatSize } from './format.js';
import { History } from './history.js';

/** @import { Area, Data, Layer } from './types.js' */
/** @import { Moment } from './history.js' */

/**
 * @typedef {object} Choices
 * @property {number} design
 * @property {number} table
 * @property {Layer} layer
 * @property {Area} view
 * @property {Area | null} mark Where a finding shows.
 * @property {Moment} moment
 * @property {number | null} hover The time under the pointer.
 * @property {number} looks Counts the changes of size and theme.
 */

/** Zooming stops at this share of the time and of the keys. */
const NARROWEST = 1 / 1024;

export class State {
  /** @type {Map<number, History>} */
  #histories = new Map();
  /** @type {{names: (keyof Choices)[], draw: () => void}[]} */
  #watchers = [];
  /** @type {Set<string>} */
  #changed = new Set();

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    const { ramp, peaks } = data;
    this.scales = {
      writes: new Scale(ramp, peaks.writes, compact),
      reads: new Scale(ramp, peaks.reads, compact),
      size: new Scale(ramp, peaks.size, formatSize, 1),
      load: new Scale(ramp, peaks.load, compact, 2),
      region: new Scale(ramp, peaks.region, compact),
    };
    const moment = this.historyOf(0).momentAt(data.designs[0].elapsed);
    /** @type {Choices} */
    this.now = { design: 0, table: 0, layer: 'writes', view: this.wholeOf(0), mark: null, moment, hover: null, looks: 0 };
  }

  /** @param {number} design */
  historyOf(design) {
    const history = this.#histories.get(design) ?? new History(this.data.designs[design]);
    this.#histories.set(design, history);
    return history;
  }

  /** @param {number} design @returns {Area} */
  wholeOf(design) {
    return { from: 0, to: this.data.designs[design].elapsed, top: 0, bottom: 1 };
  }

  get history() {
    return this.historyOf(this.now.design);
  }

  get design() {
    return this.data.designs[this.now.design];
  }

  get table() {
    return this.design.tables[this.now.table];
  }

  /** @param {(keyof Choices)[]} names @param {() => void} draw */
  watch(names, draw) {
    this.#watchers.push({ names, draw });
    draw();
  }

  /** @param {Partial<Choices>} choices */
  set(choices) {
    if (this.#changed.size === 0) requestAnimationFrame(() => this.#draw());
    Object.assign(this.now, choices);
    for (const name of Object.keys(choices)) this.#changed.add(name);
  }

  #draw() {
    const changed = this.#changed;
    this.#changed = new Set();
    for (const { names, draw } of this.#watchers) if (names.some((name) => changed.has(name))) draw();
  }

  /**
   * The time stays, so that designs can be compared at one moment.
   * @param {number} design @param {number} table
   */
  choose(design, table) {
    const { elapsed, tables } = this.data.designs[design];
    const { time } = this.now.moment;
    const moment = this.historyOf(design).momentAt(time < this.design.elapsed ? Math.min(time, elapsed) : elapsed);
    const layer = this.now.layer === 'reads' && !tables[table].reads ? 'writes' : this.now.layer;
    this.set({ design, table, layer, moment, view: this.wholeOf(design), mark: null });
  }

  /** @param {number} time */
  seek(time) {
    this.set({ moment: this.history.momentAt(time) });
  }

  /**
   * The time at `share` of the way across the view.
   * @param {number} share
   */
  timeAt(share) {
    const { from, to } = this.now.view;
    return from + share * (to - from);
  }

  /** @param {Area} area */
  zoom(area) {
    const [from, to] = within(area.from, area.to, this.design.elapsed);
    const [top, bottom] = within(area.top, area.bottom, 1);
    this.set({ view: { from, to, top, bottom } });
  }
}

/**
 * A stretch about the same middle that is not too narrow, moved to lie between 0 and `whole`.
 * @param {number} low @param {number} high @param {number} whole
 */
function within(low, high, whole) {
  const length = clamp(high - low, whole * NARROWEST, whole);
  const start = clamp((low + high - length) / 2, 0, whole - length);
  return [start, start + length];
}

/**
 * From 0 at the view's start to 1 at its end.
 * @param {Area} view @param {number} time
 */
export const across = (view, time) => (time - view.from) / (view.to - view.from);

/** @param {Area} view @param {number} place */
export const down = (view, place) => (place - view.top) / (view.bottom - view.top);
