// The colour scales and their legends.

import { element, tick } from './dom.js';

/** Okabe and Ito's colours, with grey for their black, which colour-blind readers tell apart. */
const SERVER_COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#f0e442', '#8a8f9c'];

/** @param {number} server */
export const serverColour = (server) => SERVER_COLOURS[server % SERVER_COLOURS.length];

export class Scale {
  /**
   * Values go by their root of this power, so that a small share of the peak still shows.
   * @param {string[]} ramp @param {number} peak @param {(value: number) => string} spell
   */
  constructor(ramp, peak, spell, power = 3) {
    this.ramp = ramp;
    this.peak = peak;
    this.spell = spell;
    this.power = power;
  }

  /** @param {number} value */
  level(value) {
    return value > 0 ? Math.ceil(Math.min(1, value / this.peak) ** (1 / this.power) * (this.ramp.length - 1)) : 0;
  }

  /** @param {number} value */
  colour(value) {
    return this.ramp[this.level(value)];
  }

  /** @param {string} caption */
  legend(caption) {
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => tick(share, share ? this.spell(this.peak * share ** this.power) : '0'));
    const bar = element('i', { style: `background: linear-gradient(to right, ${this.ramp})` });
    return [element('span', {}, caption), element('div', { class: 'scale' }, bar, element('div', {}, ...ticks))];
  }
}

/** @param {string[]} servers */
export function serverLegend(servers) {
  const swatches = servers.slice(0, SERVER_COLOURS.length).map((name, server) =>
    element('span', {}, element('i', { style: `background: ${serverColour(server)}` }), name));
  const repeats = servers.length > swatches.length ? '; the colours repeat, so point for the name' : '';
  return [element('span', {}, `Writes are in white${repeats}`), element('div', { class: 'swatches' }, ...swatches)];
}
