// Filters the questions. Its choices can be read and put back.
const filters = (() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const form = document.getElementById("filters"), questions = all(".question");
  if (!form) return { read: () => ({}), write() {} };

  // Nobody types a text with the same accents, apostrophes and dashes as its printer.
  const plain = (text) => text
    .replace(/[\p{Quotation_Mark}ʼ´`′]/gu, "'")
    .replace(/(?<!\p{Letter})'|'(?!\p{Letter})|\u00ad/gu, "")
    .normalize("NFKD").replace(/\p{Mark}/gu, "")
    .replace(/[\p{Dash}_\s]+/gu, " ")
    .toLowerCase().replaceAll("ß", "ss");

  // Every example names the whole table, so its words would match every question.
  function ownWords(question) {
    const copy = question.cloneNode(true);
    for (const part of copy.querySelectorAll(".example, .figures, .meters, .caveats, .actions, dt")) part.remove();
    return `${question.id.replace("question-", "")} ${copy.textContent}`;
  }
  const texts = new Map(questions.map((one) => [one, { own: plain(ownWords(one)), whole: plain(one.textContent) }]));

  const read = () => Object.fromEntries(new FormData(form));

  function filter() {
    const { words, outlook, players, policy } = read();
    const fits = (value, choice) => !choice || value === choice;
    const wanted = plain(words).split(/[,.;:!?]*(?: |$)/);
    const matching = (part) => questions.filter((one) =>
      fits(one.dataset.outlook, outlook) && wanted.every((word) => texts.get(one)[part].includes(word)));
    const direct = matching("own"), shown = direct.length ? direct : matching("whole");
    for (const one of questions) one.hidden = !shown.includes(one);
    for (const one of all(".meter")) one.hidden = !fits(one.dataset.policy, policy) || one.dataset.players !== players;
    for (const one of all(".figure")) one.hidden = !fits(one.dataset.policy, policy) || !fits(one.dataset.players, players);
    const remark = shown.length > direct.length ? ", by words in their examples and figures" : "";
    document.getElementById("shown").value = `Showing ${shown.length} of ${questions.length}${remark}`;
  }

  function write(choices) {
    for (const name of Object.keys(read())) {
      const control = form.elements[name];
      control.value = choices[name] ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    filter();
  }

  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.getElementById("show-all").addEventListener("click", () => write({}));
  filter();
  return { read, write };
})();
