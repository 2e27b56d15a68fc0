// Moving through the run: playing, scrubbing, and stepping from event to event.

import { byId } from './dom.js';
import { formatTime, grouped } from './format.js';
import { across } from './state.js';

/** @import { State } from './state.js' */

/** How many milliseconds playback takes to cross the view. */
const PLAY_TIME = 20_000;

/** @param {State} state */
export function mountPlayback(state) {
  const scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
  const routine = /** @type {HTMLInputElement} */ (byId('routine'));
  const pause = mountPlayButton(state);
  /** The indexes of the events that stepping stops at. */
  let stops = /** @type {number[]} */ ([]);
  const findStops = () => {
    stops = state.design.events.flatMap((event, at) => (routine.checked || !event.routine ? [at] : []));
    for (const id of ['previous', 'next']) byId(id).toggleAttribute('disabled', stops.length === 0);
  };
  const stepTo = (/** @type {number} */ event) => {
    pause();
    const { view } = state.now;
    const time = state.design.events[event].at;
    const half = (view.to - view.from) / 2;
    if (time < view.from || time > view.to) state.zoom({ ...view, from: time - half, to: time + half });
    state.set({ moment: { time, done: event + 1 } });
  };
  byId('next').onclick = () => stepTo(stops.find((event) => event >= state.now.moment.done) ?? stops[0]);
  byId('previous').onclick = () => {
    const { time, done } = state.now.moment;
    const isEarlier = (/** @type {number} */ event) => event < done - 1 || state.design.events[event].at < time;
    stepTo(stops.findLast(isEarlier) ?? stops[stops.length - 1]);
  };
  scrubber.oninput = () => {
    pause();
    state.seek(state.timeAt(scrubber.valueAsNumber / Number(scrubber.max)));
  };
  routine.onchange = () => {
    findStops();
    drawEvent(state, stops, routine.checked);
  };
  state.watch(['design'], findStops);
  state.watch(['moment', 'view'], () => {
    const { moment: { time }, view } = state.now;
    scrubber.valueAsNumber = across(view, time) * Number(scrubber.max);
    scrubber.ariaValueText = byId('clock').textContent = formatTime(time);
    drawEvent(state, stops, routine.checked);
  });
}

/**
 * Gives back the means to pause.
 * @param {State} state
 */
function mountPlayButton(state) {
  let frame = 0;
  const show = () => {
    byId('play').textContent = frame ? 'Pause' : 'Play';
    byId('event').ariaLive = frame ? 'off' : 'polite';
  };
  const pause = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    show();
  };
  const advance = (/** @type {number} */ before) => {
    const { view, moment } = state.now;
    const now = performance.now();
    const share = across(view, moment.time) + Math.min(now - before, 250) / PLAY_TIME;
    state.seek(share < 1 ? state.timeAt(share) : view.to);
    if (share < 1) frame = requestAnimationFrame(() => advance(now));
    else pause();
  };
  byId('play').onclick = () => {
    if (frame) return pause();
    const { view, moment: { time } } = state.now;
    if (time < view.from || time >= view.to) state.seek(view.from);
    advance(performance.now());
    show();
  };
  show();
  return pause;
}

/** @param {State} state @param {number[]} stops @param {boolean} hasRoutine */
function drawEvent({ design, now: { moment } }, stops, hasRoutine) {
  const last = stops.findLastIndex((event) => event < moment.done);
  const event = design.events[stops[last]];
  const count = hasRoutine ? design.log : grouped(stops.length);
  byId('event-place').textContent = event ? `At ${formatTime(event.at, 3)} · event ${grouped(last + 1)} of ${count}` : '';
  byId('event-text').textContent = event?.text ?? (stops.length ? 'Nothing has split or moved yet.' : 'Nothing splits or moves in this run.');
}
