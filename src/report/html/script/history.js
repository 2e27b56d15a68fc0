// A design's cluster at any moment. Many events may share one instant, so a moment is a time
// together with how many of the events have happened.

import { largest } from './format.js';

/** @import { Design, Region } from './types.js' */
/** @typedef {{time: number, done: number}} Moment */

/**
 * How many of the rising `values` are not above `limit`.
 * @param {number[]} values @param {number} limit
 */
export function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One region from the event that made it to the one that ended it. */
export class Life {
  /** @param {Region} region @param {Design} design */
  constructor(region, design) {
    this.region = region;
    this.start = design.bounds[region.start];
    this.end = design.bounds[region.end];
    this.to = region.to ?? design.elapsed;
    const first = countUpTo(design.frames, region.from);
    this.cuts = [region.from, ...design.frames.slice(first, first + region.rates.length - 1), this.to];
    this.stays = [{ event: -1, from: region.from, server: region.server }];
    /** @type {Life[]} */
    this.children = [];
    /** @type {number | undefined} */
    this.madeBy = undefined;
    /** @type {number | undefined} */
    this.endedBy = undefined;
  }

  /** @param {Moment} moment */
  existsAt({ time, done }) {
    const isMade = this.madeBy === undefined ? this.region.from <= time : this.madeBy < done;
    const isGone = this.endedBy === undefined ? (this.region.to ?? Infinity) <= time : this.endedBy < done;
    return isMade && !isGone;
  }

  /** @param {Moment} moment */
  stateAt({ time, done }) {
    const { sizes, rates } = this.region;
    const part = Math.max(0, Math.min(rates.length, countUpTo(this.cuts, time)) - 1);
    const share = (time - this.cuts[part]) / (this.cuts[part + 1] - this.cuts[part]) || 0;
    const { server } = this.stays.findLast((stay) => stay.event < done) ?? this.stays[0];
    return { life: this, server, rate: rates[part], size: sizes[part] + share * (sizes[part + 1] - sizes[part]) };
  }
}

/** @typedef {ReturnType<Life['stateAt']>} RegionState */

export class History {
  /** @param {Design} design */
  constructor(design) {
    this.design = design;
    this.eventTimes = design.events.map((event) => event.at);
    this.lives = design.regions.map((region) => new Life(region, design));
    for (const life of this.lives) life.region.parents.forEach((parent) => this.lives[parent].children.push(life));
    this.largestSize = largest(design.regions.map((region) => largest(region.sizes)));
    this.inKeyOrder = this.lives.toSorted((a, b) => a.region.start - b.region.start);
    /** @type {{event: number, server: number, kind: string}[]} */
    this.serverEvents = [];
    design.events.forEach(({ at, kind, region, server }, event) => {
      if (server === null) return;
      if (region === null) this.serverEvents.push({ event, server, kind });
      else if (kind === 'move') this.lives[region].stays.push({ event, from: at, server });
      else if (kind === 'split') succeed([this.lives[region]], event);
      else if (kind === 'merge') succeed(design.regions[region].parents.map((id) => this.lives[id]), event);
    });
  }

  /** @param {number} time @returns {Moment} */
  momentAt(time) {
    return { time, done: countUpTo(this.eventTimes, time) };
  }

  /**
   * Each server with its regions, in key order.
   * @param {Moment} moment
   */
  serversAt(moment) {
    const servers = this.design.servers.map((name) => ({ name, status: '', regions: /** @type {RegionState[]} */ ([]) }));
    for (const { event, server, kind } of this.serverEvents) {
      if (kind === 'add' && event >= moment.done) servers[server].status = 'not added yet';
      if (kind !== 'add' && event < moment.done) servers[server].status = kind === 'crash' ? 'crashed' : 'drained';
    }
    for (const life of this.inKeyOrder) {
      if (!life.existsAt(moment)) continue;
      const region = life.stateAt(moment);
      servers[region.server].regions.push(region);
    }
    return servers;
  }

  /** @param {number} table @param {number} place @param {number} time */
  regionAt(table, place, time) {
    const moment = this.momentAt(time);
    const covers = (/** @type {Life} */ life) => life.start.place <= place && place < life.end.place;
    return this.lives.find((life) => life.region.table === table && covers(life) && life.existsAt(moment))?.stateAt(moment);
  }

  /**
   * The index of the step that holds `time`.
   * @param {number} time
   */
  stepAt(time) {
    const { ends } = this.design.steps;
    return Math.min(ends.length - 1, countUpTo(ends, time));
  }
}

/** @param {Life[]} parents @param {number} event */
function succeed(parents, event) {
  for (const parent of parents) {
    parent.endedBy = event;
    for (const child of parent.children) child.madeBy = event;
  }
}
