// Filters the table. It only hides and shows lines, so that no user's text is ever read as markup.
"use strict";

const MAX_PRINTED = 2000;
const [filter, words, outcome, cluster, count, more] =
  ["filter", "words", "outcome", "cluster", "count", "more"].map((id) => document.getElementById(id));
const step = Number(count.dataset.step);
const lines = Array.from(document.querySelectorAll("tbody tr"), (row) => ({
  row,
  outcome: row.cells[0].textContent,
  cluster: row.cells[1].lastElementChild.textContent,
  text: Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
}));
let limit = step;

function show(most) {
  const wanted = words.value.toLowerCase().split(/\s+/);
  let matching = 0;
  for (const line of lines) {
    const matches = [outcome, cluster].every((choice) => choice.value === "" || choice.value === line[choice.id]) &&
      wanted.every((word) => line.text.includes(word));
    matching += Number(matches);
    const hidden = !matches || matching > most;
    if (line.row.hidden !== hidden) line.row.hidden = hidden;
  }
  const chosen = [words.value.trim(), outcome.value, cluster.value].filter(Boolean).join(", ");
  const which = chosen ? `${matching} lines that match: ${chosen} (of ${lines.length})` : `${matching} lines`;
  count.textContent = `Showing ${Math.min(matching, most)} of ${which}`;
  more.hidden = matching <= most;
}

filter.addEventListener("input", () => show((limit = step)));
more.addEventListener("click", () => show((limit += 5 * step)));
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  show(Math.max(limit, MAX_PRINTED));
});
addEventListener("afterprint", () => show(limit));
filter.hidden = false;
show(limit);
