// Sorts and filters the table of students.
"use strict";

const byId = (id) => document.getElementById(id);
const section = byId("students");
const body = section.querySelector("tbody");
const headings = [...section.querySelectorAll("th")];
const firstExerciseColumn = 2;
const collator = new Intl.Collator(undefined, { numeric: true });
const byStudent = [...body.rows];

let rows = byStudent;
let mostRows = Number(section.dataset.rows);
let chosen = null; // A mistake, and its exercise's column.

function matches(row, words) {
    if (byId("incomplete").checked && !("incomplete" in row.dataset)) return false;
    if (chosen && row.cells[chosen.column].dataset.mistake !== chosen.mistake) return false;
    const text = `${row.cells[0].textContent} ${row.cells[1].textContent} ${row.lastElementChild.textContent}`;
    return words.every((word) => text.toLowerCase().includes(word));
}

function show() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    let found = 0;
    for (const row of rows) row.hidden = !matches(row, words) || ++found > mostRows;
    const shown = Math.min(found, mostRows);
    byId("count").textContent = shown < rows.length ? `Showing ${shown} of ${rows.length}.` : "";
    byId("all").hidden = shown === found;
    byId("chosen").hidden = !chosen;
}

// Cells that have no number come last, in either direction.
function sortBy(heading) {
    const isNumber = heading.classList.contains("number");
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const keyed = byStudent.map((row) => {
        const text = row.cells[heading.cellIndex].textContent.trim();
        return { row, text, number: isNumber ? parseFloat(text) : NaN };
    });
    keyed.sort((left, right) =>
        isNaN(left.number) - isNaN(right.number) ||
        direction * (isNaN(left.number) ? collator.compare(left.text, right.text) : left.number - right.number));
    rows = keyed.map(({ row }) => row);
    body.replaceChildren(...rows);
    show();
}

function choose(button) {
    const column = firstExerciseColumn + Number(button.dataset.exercise);
    chosen = { column, mistake: button.firstElementChild.textContent };
    byId("chosen").textContent = `${headings[column].firstElementChild.textContent}: ${chosen.mistake} ✕`;
    show();
    section.scrollIntoView();
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
for (const button of document.querySelectorAll(".mistake")) button.addEventListener("click", () => choose(button));
byId("search").addEventListener("input", show);
byId("incomplete").addEventListener("change", show);
byId("chosen").addEventListener("click", () => {
    chosen = null;
    show();
});
byId("all").addEventListener("click", () => {
    mostRows = Infinity;
    show();
});
show();
