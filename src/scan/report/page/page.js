// Filters the table. It only hides and shows lines, so that no user's text is ever read as markup.
"use strict";

const MAX_PRINTED = 2000;
const [filter, words, show, outcome, cluster, namespace, count, more, filtered] =
  ["filter", "words", "show", "outcome", "cluster", "namespace", "count", "more", "filtered"]
    .map((id) => document.getElementById(id));
const controls = [words, show, outcome, cluster, namespace];
const step = Number(count.dataset.step);
const lines = Array.from(document.querySelectorAll("tbody tr"), (row) => ({
  row,
  results: Number(row.dataset.count ?? 1),
  outcome: row.cells[0].firstElementChild.textContent,
  namespace: row.cells[1].firstElementChild.textContent,
  cluster: row.cells[1].lastElementChild.textContent,
  text: Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
}));
const total = lines.reduce((sum, line) => sum + line.results, 0);
let limit = step;

// A number has to end where the word does, so that team-1 is not team-10.
function pattern(word) {
  return new RegExp(word.replace(/[^a-z0-9]/g, "\\$&") + (/\d$/.test(word) ? "(?!\\d)" : ""));
}

function hasCause(row) {
  return show.value === "blocking" ? row.classList.contains("blocks") : ["", row.dataset.task].includes(show.value);
}

function draw(most) {
  const patterns = words.value.toLowerCase().split(/\s+/).map(pattern);
  let matching = 0;
  let results = 0;
  for (const line of lines) {
    const matches = hasCause(line.row) && patterns.every((wanted) => wanted.test(line.text)) &&
      [outcome, cluster, namespace].every((choice) => choice.value === "" || choice.value === line[choice.id]);
    matching += Number(matches);
    results += matches ? line.results : 0;
    const hidden = !matches || matching > most;
    if (line.row.hidden !== hidden) line.row.hidden = hidden;
  }
  const set = controls.filter((control) => control.value.trim());
  const chosen = set.map((control) => control.selectedOptions?.[0].text ?? control.value.trim()).join(", ");
  const which = chosen ? `${results} of ${total} results match: ${chosen}.` : `${total} results.`;
  count.textContent = `${which} Showing ${Math.min(matching, most)} of their ${matching} lines.`;
  filtered.textContent = chosen && count.textContent;
  document.body.classList.toggle("filtered", chosen !== "");
  more.hidden = matching <= most;
}

// The address is the filter's only state, so a link, a bookmark and Back all work.
function readAddress() {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    control.value = choices.get(control.id) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  draw((limit = step));
}

filter.addEventListener("input", (event) => {
  const choices = controls.filter((control) => control.value).map((control) => [control.id, control.value]);
  // Each letter would otherwise be a step for Back.
  history[event.target === words ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(choices)}`);
  draw((limit = step));
});
filter.addEventListener("submit", (event) => event.preventDefault());
for (const name of ["pageshow", "popstate", "hashchange"]) addEventListener(name, readAddress);
more.addEventListener("click", () => draw((limit += 5 * step)));

async function copy(control) {
  const source = control.hasAttribute("data-copies-next") ? control.nextElementSibling : control;
  getSelection().selectAllChildren(source);
  await navigator.clipboard?.writeText(source.textContent);
}

addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copy(event.target);
  if (event.target.matches("a[href]")) document.getElementById("results").scrollIntoView();
});
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("code.copy")) copy(event.target);
});
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  draw(Math.max(limit, MAX_PRINTED));
});
addEventListener("afterprint", () => draw(limit));
filter.hidden = false;
readAddress();
