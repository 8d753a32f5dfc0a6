// The frame's part in the browser: it keeps the channel file in IndexedDB, and text in a closing popover.
// `seen` is the revision that this tab last read or wrote. Another one in the store is another tab's.
const tab = (window.viewcast ??= start());

function start() {
  // A box in a popover is gone before Streamlit takes its text, unless it loses the focus first.
  const boxes = "[data-testid=stPopoverBody] :is(textarea, input):not([role=combobox])";
  const commit = ({ key, target }) => key === "Escape" && target.matches(boxes) && target.blur();
  window.addEventListener("keydown", commit, true);
  return { work: Promise.resolve(), claims: 0, erasures: 0 };
}

// Calls `act` with the kept record and its store, and settles when what it changed is on disk.
function withRecord(act) {
  return new Promise((done, fail) => {
    const opening = indexedDB.open("viewcast");
    opening.onerror = fail;
    opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
    opening.onsuccess = () => {
      const change = opening.result.transaction("kept", "readwrite");
      const store = change.objectStore("kept");
      const reading = store.get("channel");
      let result;
      reading.onsuccess = () => (result = act(reading.result, store));
      change.oncomplete = () => done(result);
      change.onabort = fail;
      opening.result.close();
    };
  });
}

function asBase64(bytes) {
  return new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1]);
    reader.readAsDataURL(new Blob([bytes]));
  });
}

async function listen({ visit, erasures, uploaded, most }, answer) {
  const hadFile = sessionStorage.getItem("viewcast") === "true";
  sessionStorage.setItem("viewcast", uploaded);
  if (visit !== tab.visit) {
    Object.assign(tab, { visit, erasures, claims: 0, sent: undefined });
    const record = await withRecord((record) => record).catch(() => undefined);
    tab.seen = record?.revision;
    if (record?.bytes.length > most) answer("notice", "large");
    else if (record) answer("kept", await asBase64(record.bytes));
    else if (hadFile && !uploaded) answer("notice", "gone");
  } else if (erasures !== tab.erasures) {
    // A tab that never met the kept channel leaves it to the one that did.
    if (tab.seen) await withRecord((_, store) => store.delete("channel"));
    Object.assign(tab, { erasures, seen: undefined, sent: undefined });
  }
}

async function keep({ file, revision, claims }, answer) {
  const claimed = claims > tab.claims;
  if (revision === tab.sent && !claimed) return;
  Object.assign(tab, { claims, sent: revision });
  const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
  const stored = await withRecord(
    (record, store) =>
      (claimed || (record && [tab.seen, revision].includes(record.revision))) &&
      store.put({ revision, bytes }, "channel"),
  ).catch(() => "failed");
  if (stored && stored !== "failed") tab.seen = revision;
  else answer("notice", stored || "conflict");
}

export default function ({ data, setTriggerValue }) {
  const act = data.file ? keep : listen;
  tab.work = tab.work.then(() => act(data, setTriggerValue)).catch(console.warn);
}
