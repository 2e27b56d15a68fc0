// The data that `data.rs` packs into the page. Times are seconds since the run began, and places
// on a key axis go from 0 to 1. This file holds no code, and is not in the page.

/**
 * @typedef {object} Data
 * @property {string[]} ramp The colour for nothing, then from cold to hot.
 * @property {{writes: number, reads: number, size: number, load: number, region: number}} peaks
 * @property {string} unwritten The colour for keys that no write has reached yet.
 * @property {Design[]} designs
 */

/**
 * @typedef {object} Design
 * @property {number} elapsed
 * @property {string[]} servers
 * @property {Table[]} tables
 * @property {{key: string, place: number}[]} bounds Where regions start and end, in key order.
 * @property {number[]} frames The times at which the lives of regions are cut.
 * @property {Region[]} regions Every one that there has been.
 * @property {Total[]} totals Of the regions at the end.
 * @property {LogEvent[]} events
 * @property {string} log How many events are kept and omitted, in words.
 * @property {Steps} steps
 */

/**
 * @typedef {object} Table
 * @property {number} id
 * @property {string} name
 * @property {number} columns
 * @property {string[]} keys The start of each band.
 * @property {number[]} writes A second, band after band.
 * @property {number[] | null} reads
 */

/**
 * @typedef {object} Region
 * @property {string} name
 * @property {number} table
 * @property {number} start An index of `bounds`, as `end` is.
 * @property {number} end
 * @property {number[]} parents
 * @property {number} server Its first.
 * @property {number} from
 * @property {number | null} to
 * @property {number[]} sizes At its start, at each cut and at its end.
 * @property {number[]} rates From each of those times to the next.
 */

/**
 * @typedef {{id: number, server: number, writes: number, reads: number, rows: number, bytes: number}} Total
 * @typedef {{at: number, kind: string, routine: boolean, region: number | null, server: number | null, text: string}} LogEvent
 */

/**
 * @typedef {object} Steps A figure that the run does not have is empty.
 * @property {number[]} ends
 * @property {number[][]} load Writes a second, for each server.
 * @property {number[]} heat
 * @property {number[]} regions
 * @property {number[]} backlog
 * @property {(number | null)[]} p50
 * @property {(number | null)[]} p99
 */

/**
 * @typedef {{from: number, to: number, top: number, bottom: number}} Area Of time and keys.
 * @typedef {'writes' | 'reads' | 'size' | 'server'} Layer
 */

export {};
