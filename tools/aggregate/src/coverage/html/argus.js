// Sorting and filtering for the index, and keys that move between the gaps of a file.

const table = document.querySelector('.files');
const filter = document.querySelector('#filter');
const folders = [...(table?.tBodies ?? [])];
const filesOf = (folder) => [...folder.rows].slice(1);

function sortBy(heading) {
  const ascending = heading.ariaSort !== 'ascending';
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? 'ascending' : 'descending';
  const column = heading.cellIndex;
  const compare = (first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[column].dataset.value);
    return (column === 0 ? a.localeCompare(b) : a - b) * (ascending ? 1 : -1);
  };
  for (const folder of folders) folder.append(...filesOf(folder).toSorted(compare));
  table.append(...folders.toSorted((a, b) => compare(a.rows[0], b.rows[0])));
}

for (const heading of document.querySelectorAll('.files th')) {
  heading.addEventListener('click', () => sortBy(heading));
}

filter?.addEventListener('input', () => {
  const wanted = filter.value.toLowerCase();
  for (const folder of folders) {
    const rows = filesOf(folder);
    for (const row of rows) row.hidden = !row.cells[0].dataset.value.toLowerCase().includes(wanted);
    folder.hidden = rows.every((row) => row.hidden);
  }
});

const gaps = [...document.querySelectorAll(':not(.gap) + .gap, .gap:first-child')];

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const current = document.querySelector('tr:target')?.rowIndex ?? -1;
  let gap;
  if (event.key === 'n') gap = gaps.find((row) => row.rowIndex > current) ?? gaps[0];
  if (event.key === 'p') gap = gaps.findLast((row) => row.rowIndex < current) ?? gaps.at(-1);
  if (gap) location.replace(`#${gap.id}`);
});
