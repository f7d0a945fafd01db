// Draws the table of a witness, and steps through it. Every text goes in as a text node.
const viewer = (() => {
  const byId = (id) => document.getElementById(id);
  const stored = JSON.parse(byId("stored").textContent);
  const dialog = byId("viewer"), slider = byId("viewer-slider");
  let game = null, showsAll = false;

  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
  }

  // A frame is the number of its text, then pairs of an area and its new content.
  function sharedTable(game, step) {
    const table = [];
    for (const frame of game.frames.slice(0, step + 1)) {
      for (let at = 1; at < frame.length; at += 2) table[frame[at]] = frame[at + 1];
    }
    return table;
  }

  function drawCard([number, copies]) {
    const [name, face, tint] = stored.cards[number];
    const card = make("span", face.length > 2 ? "card" : "card short", face);
    card.title = name;
    if (CSS.supports("color", tint)) card.style.setProperty("--tint", tint);
    if (copies > 1) card.append(make("sub", "", `×${copies}`));
    return card;
  }

  function drawContent(content) {
    if (content === "none") return drawContent([]);
    if (typeof content === "string") return make("b", "", content);
    if (typeof content === "number") return make("div", "cards", make("span", "card heap short", content));
    return make("div", "cards", ...(content.length ? content.map(drawCard) : [make("span", "card gap")]));
  }

  // The lines of the table and the other fields. Areas that differ from `other` are marked.
  function drawTable(game, table, other) {
    let first = 0;
    const drawArea = ([label, offset]) => {
      const at = first + offset, content = stored.contents[table[at]];
      const look = at in other && other[at] !== table[at] ? "marked" : content.length === 0 ? "empty" : "";
      return make("div", `area ${look}`, make("small", "", label), drawContent(content));
    };
    const drawGroup = ([name, areas]) =>
      name ? make("fieldset", "", make("legend", "", name), ...areas.map(drawArea)) : drawArea(areas[0]);
    const lines = game.lines.map((groups) => {
      const line = make("div", "line", ...groups.map(drawGroup));
      first += groups.flatMap(([, areas]) => areas).length;
      return line;
    });
    return [make("div", "table", ...lines), game.status.map((label, at) => drawArea([label, at]))];
  }

  // A side's frame outlives the steps, so that the keyboard's focus can stay in it.
  function frameSide(side, number) {
    const more = make("details", "status", make("summary", "", "More about this position"), make("div", ""));
    more.hidden = !game.status.length;
    more.open = showsAll;
    more.firstChild.addEventListener("click", (event) => {
      event.preventDefault();
      showsAll = !showsAll;
      for (const one of dialog.querySelectorAll(".status")) one.open = showsAll;
    });
    const heading = side.name ? [`${side.name}${number ? "" : " (baseline)"}: `, make("span", "", side.text)] : [];
    const happens = make("p", "happens");
    happens.setAttribute("aria-live", "polite");
    return make("section", "side", make("h5", "", ...heading), happens, make("div", "table"), more);
  }

  function fillSide(frame, number, step) {
    const side = game.sides[number];
    const isLast = step === game.frames.length, isParted = isLast && game.sides.length > 1;
    const other = isParted ? game.sides[1 - number].table : sharedTable(game, step - 1);
    const [table, status] = drawTable(game, isLast ? side.table : sharedTable(game, step), other);
    const told = (isLast ? game.last : stored.texts[game.frames[step][0]]) || (step ? "" : "The game is set up.");
    frame.querySelector(".happens").replaceChildren(told, " ", make("b", "", isParted ? side.happens : ""));
    frame.querySelector(".table").replaceWith(table);
    frame.querySelector(".status > div").replaceChildren(...status);
  }

  function show(wanted) {
    const last = game.frames.length, step = Math.max(0, Math.min(last, wanted));
    const isParted = step === last && game.sides.length > 1;
    const where = game.sides.length < 2 ? "" : isParted ? ": the readings differ here" : ": both alike";
    const before = step ? stored.texts[game.frames[step - 1][0]] : "";
    slider.value = step;
    byId("viewer-step").value = `Step ${step} of ${last}${where}`;
    byId("viewer-before").textContent = before ? `Just before: ${before}` : "\u00a0";
    byId("viewer-marked").textContent = isParted ? "differs between the readings" : "changed in this step";
    [...byId("viewer-sides").children].forEach((frame, number) => fillSide(frame, number, step));
    dialog.dispatchEvent(new Event("step"));
  }

  function open(file, step) {
    game = stored.games[file];
    byId("viewer-title").textContent = game.title;
    byId("viewer-setting").textContent = game.setting;
    byId("viewer-sides").replaceChildren(...game.sides.map(frameSide));
    slider.max = game.frames.length;
    show(step);
    dialog.showModal();
    slider.focus();
  }

  for (const button of document.querySelectorAll("[data-game]")) button.hidden = false;
  for (const place of document.querySelectorAll("[data-table]")) {
    const its = stored.games[place.dataset.table];
    place.replaceChildren(drawTable(its, sharedTable(its, Infinity), [])[0]);
  }

  const move = (steps) => show(slider.valueAsNumber + steps);
  for (const [name, steps] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
    byId(`viewer-${name}`).addEventListener("click", () => move(steps));
  }
  slider.addEventListener("input", () => move(0));
  byId("viewer-close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    const steps = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity }[event.key];
    // With Alt or Command, an arrow is the browser's Back or Forward.
    if (!steps || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(steps);
  });

  return {
    open,
    close: () => dialog.close(),
    step: () => (dialog.open ? slider.valueAsNumber : null),
    // The event comes late, when another example may be open already.
    onDismiss: (act) => dialog.addEventListener("close", () => dialog.open || act()),
  };
})();
