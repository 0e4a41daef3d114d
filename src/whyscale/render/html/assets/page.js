"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const figure = (number) => number.toLocaleString("en");
const label = (tile) => tile.title || [...tile.children].map((part) => part.textContent).join(", ");
const STEP = 25;
const LONGEST_ROW = 100;

/** The entries that lists.py packed inside `owner`. Each is HTML that was escaped when it was written. */
async function unpack(owner) {
  const pack = one(":scope > .packed", owner);
  if (!pack) return [];
  const text = atob(pack.textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).split("\0").slice(0, -1);
}

/** Gives a function from search words to the positions of the entries that have them all. */
function finder(entries) {
  let texts;
  return (words) => {
    if (!words.length) return [...entries.keys()];
    texts ??= entries.map((entry) => entry.replace(/<[^>]*>/g, " ").toLowerCase());
    return [...texts.keys()].filter((at) => words.every((word) => texts[at].includes(word)));
  };
}

function searchWords() {
  const escaped = one("#search").value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.toLowerCase().split(/\s+/).filter(Boolean);
}

function tellMatches(part, found, total, narrowed) {
  const section = part.closest("section");
  one(".found", section).value = narrowed ? `${figure(found)} of ${figure(total)} match` : "";
  const link = one(`nav [href="#${section.id}"]`).dataset;
  if (narrowed) link.found = figure(found);
  else delete link.found;
}

async function setUpList(list) {
  const box = one(".entries", list);
  const more = one(":scope > .more", list);
  const first = [...box.children].map((entry) => entry.outerHTML);
  const entries = first.concat(await unpack(list));
  const find = finder(entries);
  let waiting = entries.slice(first.length);

  function show(number) {
    box.insertAdjacentHTML("beforeend", waiting.splice(0, number).join(""));
    more.hidden = !waiting.length;
    more.textContent = `Show ${waiting.length > STEP ? `${STEP} more of ` : "the other "}${figure(waiting.length)}`;
  }
  more.addEventListener("click", () => show(STEP));
  show(0);
  return (words) => {
    waiting = find(words).map((at) => entries[at]);
    tellMatches(list, waiting.length, entries.length, words.length);
    box.replaceChildren();
    show(first.length);
  };
}

/** The tiles are one stop for the Tab key, and the arrow keys move among those that are not faded. */
function setUpArrows(map, tiles) {
  let stop = tiles[0];
  for (const tile of tiles) tile.tabIndex = tile === stop ? 0 : -1;

  function inNextRow(from, candidates) {
    const box = (tile) => tile.getBoundingClientRect();
    const first = candidates.findIndex((tile) => box(tile).top !== box(from).top);
    if (first < 0) return undefined;
    const row = candidates.slice(first, first + LONGEST_ROW).filter((tile) => box(tile).top === box(candidates[first]).top);
    const distance = (tile) => Math.abs(box(tile).left - box(from).left);
    return row.sort((a, b) => distance(a) - distance(b))[0];
  }
  map.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".tiles button")) return;
    stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  });
  map.addEventListener("keydown", (event) => {
    const from = event.target;
    const lit = tiles.filter((tile) => tile === from || !tile.classList.contains("faded"));
    const at = lit.indexOf(from);
    const moves = {
      ArrowLeft: () => lit[at - 1],
      ArrowRight: () => lit[at + 1],
      ArrowUp: () => inNextRow(from, lit.slice(0, at).reverse()),
      ArrowDown: () => inNextRow(from, lit.slice(at + 1)),
      Home: () => lit[0],
      End: () => lit.at(-1),
    };
    if (at < 0 || !moves[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const to = moves[event.key]();
    to?.focus();
    if (!one("#panel").hidden) to?.click();
  });
}

function setUpPanel(map, evidence) {
  const panel = one("#panel");
  let chosen;

  function choose(tile) {
    chosen?.classList.remove("chosen");
    (tile ?? chosen)?.focus();
    chosen = tile;
    panel.hidden = !tile;
    if (!tile) return;
    tile.classList.add("chosen");
    tile.scrollIntoView({ block: "nearest" });
    if (tile.value in evidence) one("#evidence").innerHTML = evidence[tile.value];
    else one("#evidence").textContent = `${label(tile)}. ${one(".left-out", map).textContent}`;
    panel.scrollTop = 0;
  }
  map.addEventListener("click", ({ target }) => {
    const tile = target.closest(".tiles button");
    if (tile) choose(tile);
  });
  one("#close").addEventListener("click", () => choose(undefined));
  addEventListener("keydown", ({ key }) => key === "Escape" && choose(undefined));
}

async function setUpMap(map) {
  const tiles = all(".tiles button", map);
  const chips = all(".legend [aria-pressed]", map);
  const clear = one(".clear", map);
  const evidence = await unpack(map);
  const texts = [];
  for (const tile of tiles) texts[tile.value] = evidence[tile.value] ?? label(tile);
  const find = finder(texts);
  let picked;

  function fade() {
    const words = searchWords();
    const found = new Set(find(words));
    const lit = new Set(tiles.filter((tile) => found.has(Number(tile.value)) && (!picked || picked(tile))));
    for (const tile of tiles) tile.classList.toggle("faded", !lit.has(tile));
    tellMatches(map, lit.size, tiles.length, words.length || picked);
  }
  function pick(test, chip, name) {
    picked = test;
    for (const other of chips) other.setAttribute("aria-pressed", other === chip);
    clear.hidden = !name;
    clear.textContent = `${name} ×`;
    fade();
  }
  addEventListener("click", ({ target }) => {
    const button = target.closest(".legend button, .locate");
    if (!button) return;
    if (button === clear || button.getAttribute("aria-pressed") === "true") return pick();
    if (chips.includes(button)) return pick((tile) => tile.classList.contains(button.value), button);
    const held = new Set(button.value.split(" "));
    pick((tile) => held.has(tile.value), undefined, button.dataset.label);
    map.closest("section").scrollIntoView();
    tiles.find(picked).focus();
  });
  setUpArrows(map, tiles);
  setUpPanel(map, evidence);
  return fade;
}

function setUpSearch(searchers) {
  const box = one("#search");
  const search = () => searchers.forEach((searcher) => searcher(searchWords()));
  let timer;
  box.hidden = !searchers.length;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, 80);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
  });
  if (box.value) search();
}

/** The charts share one cursor, since they share one stretch of time. */
function setUpCharts(plots) {
  const readings = plots.map((plot) => JSON.parse(plot.dataset.readings));
  const spans = readings[0]?.length;
  let span = 0;

  function point(at) {
    span = Math.min(Math.max(at, 0), spans - 1);
    plots.forEach((plot, number) => {
      for (const end of ["x1", "x2"]) one(".cursor", plot).setAttribute(end, `${(100 * (span + 0.5)) / spans}%`);
      all("output", plot.parentNode).forEach((output, column) => (output.value = readings[number][span][column]));
    });
  }
  for (const plot of plots) {
    plot.addEventListener("pointermove", ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      point(Math.floor((spans * (clientX - left)) / width));
    });
    plot.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -4, ArrowRight: 4, Home: -spans, End: spans }[event.key];
      if (!step) return;
      event.preventDefault();
      point(span + step);
    });
  }
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  one("#theme").addEventListener("click", () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  });
}

/** A served page that is left open must not pass for fresh. It reloads only while nobody is reading into it. */
function watchMonitor(banner) {
  const shownAs = banner.className;
  const opened = all("details[open], .entries > *").length;
  const busy = () =>
    one("#search").value || !one("#panel").hidden || one(".faded") || all("details[open], .entries > *").length !== opened;
  function warn(text) {
    banner.className = "stale";
    banner.textContent = text;
  }
  setInterval(async () => {
    try {
      const { status, refreshedAt } = await (await fetch("healthz", { signal: AbortSignal.timeout(10000) })).json();
      if (`${status} ${refreshedAt ?? ""}` === banner.dataset.version && banner.className === shownAs) return;
      if (!busy()) location.reload();
      else if (status === "ok") banner.textContent = "There is a newer answer. Reload the page to see it.";
      else warn("Stale: the monitor cannot refresh this answer. Reload the page to see why.");
    } catch {
      warn("Stale: the monitor does not answer.");
    }
  }, 15000);
}

setUpTheme();
setUpCharts(all(".plot"));
all("#freshness").forEach(watchMonitor);
Promise.all([...all(".list").map(setUpList), ...all(".map").map(setUpMap)]).then((searchers) => {
  setUpSearch(searchers);
  document.body.dataset.ready = "";
});
