// Elements and canvases. Text only ever enters the page as text nodes.

import { clamp } from './format.js';

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * A label at `share` of the way along its parent, which stays inside at both ends.
 * @param {number} share @param {string} text
 */
export function tick(share, text) {
  const shift = share < 0.03 ? 0 : share > 0.97 ? 100 : 50;
  return element('span', { style: `left: ${share * 100}%; translate: -${shift}%` }, text);
}

/**
 * Clears a canvas and fits it to its box. Drawing is in CSS pixels.
 * @param {HTMLElement} box
 */
export function freshCanvas(box) {
  const canvas = /** @type {HTMLCanvasElement} */ (box);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

/** @typedef {ReturnType<typeof freshCanvas>} Surface */
/** @typedef {{x: number, y: number}} Point From 0 to 1 across and down a box. */

/** @param {MouseEvent} event @param {HTMLElement} box @returns {Point} */
export function pointerIn(event, box) {
  const { left, top, width, height } = box.getBoundingClientRect();
  return { x: clamp((event.clientX - left) / width, 0, 1), y: clamp((event.clientY - top) / height, 0, 1) };
}

/**
 * Stretches a box between two corners, or hides it.
 * @param {HTMLElement} box @param {Point[] | null} corners
 */
export function placeBox(box, corners) {
  box.hidden = !corners;
  if (!corners) return;
  const [a, b] = corners;
  box.style.left = `${Math.min(a.x, b.x) * 100}%`;
  box.style.top = `${Math.min(a.y, b.y) * 100}%`;
  box.style.width = `${Math.abs(a.x - b.x) * 100}%`;
  box.style.height = `${Math.abs(a.y - b.y) * 100}%`;
}
