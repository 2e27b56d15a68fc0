// Figures, spelt as the terminal report spells them.

/** @type {[number, string][]} */
const MAGNITUDES = [[1e12, 'T'], [1e9, 'B'], [1e6, 'M'], [1e3, 'k'], [1, '']];
/** @type {[number, string][]} */
const TIME_UNITS = [[86_400e6, 'd'], [3_600e6, 'h'], [60e6, 'm'], [1e6, 's'], [1e3, 'ms'], [1, 'µs']];

/** @param {number} number */
export function compact(number) {
  const [unit, name] = MAGNITUDES.find(([unit]) => number >= unit * 0.9995) ?? [1, ''];
  return Number((number / unit).toPrecision(number < 10 ? 2 : 3)) + name;
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString('en-US');

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

/** @param {number} bytes */
export function formatSize(bytes) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/**
 * `1h 30m`, in at most so many consecutive units.
 * @param {number} seconds
 */
export function formatTime(seconds, units = 2) {
  const micros = Math.round(seconds * 1e6);
  const first = TIME_UNITS.findIndex(([unit]) => micros >= unit);
  if (first < 0) return '0s';
  const parts = TIME_UNITS.slice(first, first + units).map(([unit, name], at) => {
    const count = Math.floor((at ? micros % TIME_UNITS[first + at - 1][0] : micros) / unit);
    return count ? count + name : '';
  });
  return parts.filter(Boolean).join(' ');
}

/** @param {number} milliseconds */
export const formatLatency = (milliseconds) =>
  milliseconds < 999.5 ? `${compact(milliseconds)}ms`
    : milliseconds < 60e3 ? `${compact(milliseconds / 1e3)}s` : formatTime(milliseconds / 1e3);

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number[]} values */
export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
