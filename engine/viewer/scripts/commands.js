// The commands that the page copies. They start this program on this home, and the shell reads no text in them.

// Outside the quotes, \' and \\ mean the same to sh and to fish.
function quoted(word) {
  if (/^[\w./:=-]+$/.test(word)) return word;
  return memory.shell === "powershell" ? `'${word.replace(/['‘’‚‛]/g, "$&$&")}'` : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}

const commandLine = (words) => [memory.program, ...words.map(String).map(quoted)].join(" ");
const asText = (text) => (text.startsWith("-") ? ["--", text] : [text]); // Or it would be read as an option.

function command(words, label) {
  const line = commandLine(words);
  return el("button.command", { onclick: () => copy(line), title: `Copy: ${line}` }, label || el("code", line));
}

async function copy(text) {
  const toast = byId("toast");
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  toast.textContent = `${copied ? "Copied" : "Type"}: ${text}`;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (toast.textContent = ""), copied ? 3000 : 15000);
}

// The new wording is typed here, so that the page can quote it.
function correct(fact) {
  const [dialog, wording, line, take] = ["correct", "wording", "correction", "take"].map(byId);
  wording.oninput = () => {
    const text = wording.value.replace(/\s+/g, " ").trim();
    line.textContent = commandLine(["remember", "--replaces", fact.id, ...asText(text)]);
    take.disabled = !text;
  };
  wording.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) event.preventDefault(), take.click();
  };
  take.onclick = () => (dialog.close(), copy(line.textContent));
  byId("cancel").onclick = () => dialog.close();
  wording.value = fact.text;
  wording.oninput();
  dialog.showModal();
}
