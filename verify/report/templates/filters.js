// Filters the questions, and opens what a link or the printer needs.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const form = document.getElementById("filters");

  function filter() {
    const { words, outlook, players, policy } = Object.fromEntries(new FormData(form));
    const wanted = words.toLowerCase().split(/\s+/), questions = all(".question");
    const fits = (value, choice) => !choice || value === choice;
    for (const question of questions) {
      const parts = question.querySelectorAll(".asked, .inside > :is(blockquote, p, .entries)");
      const text = [...parts].map((part) => part.textContent).join(" ").toLowerCase();
      question.hidden = !fits(question.dataset.outlook, outlook) || !wanted.every((word) => text.includes(word));
    }
    for (const one of all(".meter")) one.hidden = !fits(one.dataset.policy, policy) || one.dataset.players !== players;
    for (const one of all(".figure")) one.hidden = !fits(one.dataset.policy, policy) || !fits(one.dataset.players, players);
    const shown = questions.filter((question) => !question.hidden).length;
    document.getElementById("shown").value = `Showing ${shown} of ${questions.length}`;
  }

  function reveal(hash) {
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (target?.hidden) {
      form.reset();
      filter();
    }
    const details = target?.closest("details");
    if (details) details.open = true;
    return target;
  }

  if (form) {
    form.hidden = false;
    form.addEventListener("input", filter);
    form.addEventListener("submit", (event) => event.preventDefault());
    filter();
  }
  for (const link of all("a[href^='#']")) link.addEventListener("click", () => reveal(link.hash));
  addEventListener("hashchange", () => reveal(location.hash)?.scrollIntoView());
  reveal(location.hash)?.scrollIntoView();

  let opened = [];
  addEventListener("beforeprint", () => {
    opened = all("details:not([open])");
    for (const details of opened) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of opened) details.open = false;
  });
})();
