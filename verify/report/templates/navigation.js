// Follows links within the page. Each entry of the browser's history keeps what the reader saw
// there, since the browser's own scroll position means nothing once filters have changed the page.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const details = all("main details"), controls = all(":is(header, main) :is(a, button, summary, input, select)");
  const keyOf = (one, at) => one.id || at;
  const EXAMPLE = "example-";
  let timer, isPrinting = false;

  function part() {
    try {
      return decodeURIComponent(location.hash.slice(1));
    } catch {
      return "";
    }
  }

  function remember(focused = document.activeElement) {
    clearTimeout(timer);
    if (isPrinting) return;
    const seen = {
      filters: filters.read(),
      open: details.flatMap((one, at) => (one.open ? [keyOf(one, at)] : [])),
      focus: controls.indexOf(focused),
      top: scrollY,
      step: viewer.step(),
    };
    history.replaceState({ ...history.state, seen }, "");
  }

  // Browsers allow only so many changes of the history in a second.
  function rememberSoon() {
    clearTimeout(timer);
    timer = setTimeout(remember, 150);
  }

  function restore(seen) {
    filters.write(seen.filters);
    details.forEach((one, at) => (one.open = seen.open.includes(keyOf(one, at))));
    controls[seen.focus]?.focus({ preventScroll: true });
    scrollTo(0, seen.top);
  }

  function reveal(target) {
    if (target.closest(".question")?.hidden) filters.write({ ...filters.read(), words: "", outlook: "" });
    for (const one of details) if (one.contains(target)) one.open = true;
    const handle = target.matches("details") ? target.querySelector("summary") : target;
    if (handle.tabIndex < 0) handle.tabIndex = -1;
    handle.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  const nameOf = (button) => EXAMPLE + button.dataset.game.replace(/^.*\/|\.json$/g, "");
  // The last of its buttons stands with the example's question or check.
  const buttonOf = (name) => all("[data-game]").findLast((one) => nameOf(one) === name);
  const homeOf = (button) => button.closest("[id]");

  function arrive() {
    const { seen, isOverPage } = history.state ?? {};
    const button = buttonOf(part()), target = button ? homeOf(button) : document.getElementById(part());
    viewer.close();
    for (const one of all(".target")) one.classList.remove("target");
    if (!isOverPage) target?.classList.add("target");
    if (seen) restore(seen);
    else if (target && !isOverPage) reveal(target);
    if (button) viewer.open(button.dataset.game, seen?.step ?? Infinity);
    remember();
  }

  // Also to the address that is already shown, where the browser would add no entry.
  function go(from, hash, state = {}) {
    remember(from);
    history.pushState(state, "", hash);
    arrive();
  }

  function leaveExample() {
    const button = buttonOf(part());
    if (!button) return;
    if (history.state?.isOverPage) return history.back();
    // The reader came by a link to the example, and Back would leave the page.
    history.replaceState({}, "", `#${homeOf(button).id}`);
    arrive();
  }

  async function copy(link) {
    link.dataset.label ??= link.textContent;
    try {
      await navigator.clipboard.writeText(link.href);
      link.textContent = "Link copied";
      setTimeout(() => (link.textContent = link.dataset.label), 2000);
    } catch {
      prompt("Copy this link:", link.href);
    }
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("a, button");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (control.matches("[data-game]")) return go(control, `#${nameOf(control)}`, { isOverPage: true });
    if (!control.matches("a[href^='#']")) return control.closest("dialog") || remember(control);
    event.preventDefault();
    if (control.matches(".copy")) copy(control);
    else go(control, control.hash);
  });
  document.getElementById("filters")?.addEventListener("change", () => remember());
  for (const name of ["input", "scroll", "toggle", "focusin", "step"]) addEventListener(name, rememberSoon, true);
  viewer.onDismiss(leaveExample);
  addEventListener("popstate", arrive);
  history.scrollRestoration = "manual";
  arrive();

  let closed = [];
  addEventListener("beforeprint", () => {
    isPrinting = true;
    closed = details.filter((one) => !one.open);
    for (const one of closed) one.open = true;
  });
  addEventListener("afterprint", () => {
    for (const one of closed) one.open = false;
    isPrinting = false;
  });
})();
