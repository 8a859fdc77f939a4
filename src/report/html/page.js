// The page's only script. Whatever came from a run enters the page through `element`, as text.

/** @typedef {import("./pack.ts").Pack} Pack */
/** @typedef {import("./pack.ts").PackedAttempt} PackedAttempt */
/** @typedef {import("./pack.ts").Block} Block */

const dialog = document.querySelector("dialog");
const [title, choices, content] = ["h2", ".choices", ".content"].map((part) => dialog.querySelector(part));

/** @param {string} tag @param {string} className @param {...(Node | string | false)} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** @param {string} id @returns {Promise<Pack>} */
async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {string} diff */
function colouredLines(diff) {
  const lines = diff.split("\n");
  // A removed line may itself begin with two dashes, so a file's heading is known by the hunk that follows it.
  const isHeading = (index) =>
    /^--- .*\n\+\+\+ .*\n(@@|\(binary)/.test(lines.slice(index, index + 3).join("\n"));
  return lines.map((line, index) => {
    const kind =
      isHeading(index) || isHeading(index - 1)
        ? "file"
        : { "+": "added", "-": "removed", "@": "hunk" }[line[0]];
    return element("span", kind ?? "", `${line}\n`);
  });
}

/** @param {Block} block @param {string[]} texts */
function renderBlock({ kind, title, note, text: index, isFolded }, texts) {
  const text = texts[index];
  const label = [element("b", "", title), note && element("span", "note", note)];
  if (!text) return element("div", `block ${kind}`, element("p", "label", ...label));
  const body = element("pre", "", ...(kind === "diff" ? [] : [text]));
  if (kind === "diff") for (const line of colouredLines(text)) body.append(line);
  const block = element("details", `block ${kind}`, element("summary", "label", ...label), body);
  block.open = !isFolded;
  return block;
}

/** @param {PackedAttempt} attempt */
const badge = ({ state, verdict }) => element("span", `badge ${state}`, verdict);

/** @param {PackedAttempt} attempt @param {Pack} pack @param {number} shared Turns that are shown once, above. */
function renderAttempt(attempt, { texts, isSideBySide }, shared = 0) {
  const render = (blocks) => blocks.map((block) => renderBlock(block, texts));
  const [findings, turns] = [render(attempt.findings), render(attempt.turns.slice(shared))];
  const reason = attempt.reason && element("p", "reason", attempt.reason);
  return element(
    "article",
    "",
    element("h3", "", badge(attempt), " ", attempt.name),
    element("p", "note", attempt.cost),
    ...(isSideBySide
      ? [...turns, reason, ...findings]
      : [reason, ...findings, turns.length > 0 && element("h4", "", "Transcript"), ...turns]),
  );
}

/** The question once, then every model's answer, the chosen one first. @param {Pack} pack @param {number} column */
function showSideBySide(pack, column) {
  const attempts = pack.attempts.toSorted((a, b) => (b.column === column) - (a.column === column));
  const asked = attempts.filter(({ turns }) => turns.length > 0);
  const turns = asked[0]?.turns ?? [];
  const isShared = ({ kind, text }, index) =>
    kind === "prompt" && asked.every((other) => other.turns[index]?.text === text);
  const shared = [...turns.map(isShared), false].indexOf(false);
  choices.replaceChildren();
  content.replaceChildren(
    ...turns.slice(0, shared).map((block) => renderBlock(block, pack.texts)),
    element("div", "answers", ...attempts.map((attempt) => renderAttempt(attempt, pack, shared))),
  );
}

/** One attempt, under a button for each of the others. @param {Pack} pack @param {number} column */
function showOneByOne(pack, column) {
  const buttons = pack.attempts.map((attempt) => {
    const button = element("button", "", badge(attempt), " ", attempt.name);
    button.addEventListener("click", () => {
      for (const each of buttons) each.setAttribute("aria-pressed", String(each === button));
      content.replaceChildren(renderAttempt(attempt, pack));
      content.scrollTop = 0;
    });
    return button;
  });
  choices.replaceChildren(...(buttons.length > 1 ? buttons : []));
  const chosen = buttons[pack.attempts.findIndex((attempt) => attempt.column === column)];
  chosen.click();
  chosen.scrollIntoView({ block: "nearest", inline: "center" });
}

/** @param {HTMLButtonElement} button */
async function openCell(button) {
  const row = button.closest("tr");
  const pack = await unpack(row.dataset.pack).catch(() => undefined);
  title.textContent = row.cells[0].textContent;
  dialog.showModal();
  content.focus();
  if (pack) (pack.isSideBySide ? showSideBySide : showOneByOne)(pack, button.parentElement.cellIndex - 1);
  else {
    choices.replaceChildren();
    content.replaceChildren(
      "This item cannot be unpacked. The file is cut short, or the browser is too old.",
    );
  }
  content.scrollTop = 0;
}

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** A grid is one stop for Tab, and the arrow keys move within it. @param {HTMLElement} grid */
function wireGrid(grid) {
  const filter = grid.querySelector("input");
  const rows = [...grid.querySelector("tbody").rows];
  let stop;
  function setStop(button) {
    if (stop) stop.tabIndex = -1;
    stop = button;
    if (stop) stop.tabIndex = 0;
  }
  function applyFilter() {
    for (const row of rows) row.hidden = Boolean(filter?.checked) && !row.classList.contains("differs");
    setStop(grid.querySelector("tr:not([hidden]) button"));
  }
  applyFilter();
  filter?.addEventListener("change", applyFilter);
  grid.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    setStop(target);
    void openCell(target);
  });
  grid.addEventListener("keydown", (event) => {
    const [down, right] = STEPS[event.key] ?? [];
    if (down === undefined || !event.target.matches("button")) return;
    event.preventDefault();
    const shown = rows.filter(({ hidden }) => !hidden);
    let [row, column] = [shown.indexOf(event.target.closest("tr")), event.target.parentElement.cellIndex];
    let cell;
    do {
      [row, column] = [row + down, column + right];
      cell = shown[row]?.cells[column];
    } while (cell && !cell.querySelector("button"));
    if (!cell) return;
    setStop(cell.querySelector("button"));
    stop.focus();
  });
}

for (const grid of document.querySelectorAll(".grid")) wireGrid(grid);
dialog.querySelector(".close").addEventListener("click", () => dialog.close());
