// The table of the regions at the end, a page at a time.

import { all, byId, element } from './dom.js';
import { formatSize, grouped } from './format.js';

/** @import { State } from './state.js' */
/** @import { Design, Total } from './types.js' */
/** @typedef {{title: string, kind: string, rank: (row: Total) => number, text: (row: Total) => string}} Column */

const PAGE_ROWS = 12;

/** @param {Design} design @returns {Column[]} */
function columnsOf({ regions, bounds, tables, servers, totals }) {
  const tableName = (/** @type {Total} */ { id }) => tables.find((table) => table.id === regions[id].table)?.name ?? '';
  /** @returns {Column} */
  const key = (/** @type {'start' | 'end'} */ edge) =>
    ({ title: `${edge} key`, kind: 'key', rank: ({ id }) => regions[id][edge], text: ({ id }) => bounds[regions[id][edge]].key });
  /** @returns {Column} */
  const count = (/** @type {keyof Total} */ name) =>
    ({ title: name, kind: 'number', rank: (row) => row[name], text: (row) => grouped(row[name]) });
  /** @type {(Column | false)[]} */
  const columns = [
    { title: 'region', kind: '', rank: ({ id }) => id, text: ({ id }) => regions[id].name },
    tables.length > 1 && { title: 'table', kind: '', rank: ({ id }) => regions[id].table, text: tableName },
    key('start'),
    key('end'),
    { title: 'server', kind: '', rank: ({ server }) => server, text: ({ server }) => servers[server] },
    count('writes'),
    totals.some((row) => row.reads) && count('reads'),
    count('rows'),
    { ...count('bytes'), title: 'size', text: ({ bytes }) => formatSize(bytes) },
  ];
  return columns.filter((column) => column !== false);
}

/** @param {State} state */
export function mountRegions(state) {
  const [[head], [body]] = [all('#regions thead tr'), all('#regions tbody')];
  let [columns, rows, first] = [columnsOf(state.design), state.design.totals, 0];
  const turnTo = (/** @type {number} */ row) => {
    first = row;
    const page = rows.slice(first, first + PAGE_ROWS);
    body.replaceChildren(...page.map((row) => element('tr', {}, ...columns.map(({ kind, text }) =>
      element('td', { class: kind, title: kind === 'key' ? text(row) : '' }, text(row))))));
    byId('page-label').textContent = `${grouped(first + 1)} to ${grouped(first + page.length)} of ${grouped(rows.length)}`;
    byId('page-back').toggleAttribute('disabled', first === 0);
    byId('page-on').toggleAttribute('disabled', first + PAGE_ROWS >= rows.length);
  };
  const sortBy = (/** @type {number} */ at) => {
    const [{ rank, kind }, cell] = [columns[at], head.children[at]];
    const falls = cell.ariaSort ? cell.ariaSort === 'ascending' : kind === 'number';
    for (const other of head.children) other.ariaSort = null;
    cell.ariaSort = falls ? 'descending' : 'ascending';
    rows = state.design.totals.toSorted((a, b) => (rank(a) - rank(b)) * (falls ? -1 : 1));
    turnTo(0);
  };
  byId('page-back').onclick = () => turnTo(first - PAGE_ROWS);
  byId('page-on').onclick = () => turnTo(first + PAGE_ROWS);
  state.watch(['design'], () => {
    columns = columnsOf(state.design);
    head.replaceChildren(...columns.map(({ title, kind }, at) => {
      const button = element('button', {}, title);
      button.onclick = () => sortBy(at);
      return element('th', { class: kind === 'number' ? kind : '' }, button);
    }));
    sortBy(columns.findIndex((column) => column.kind === 'key'));
  });
}
