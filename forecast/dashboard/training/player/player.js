// The controls: what is picked and which frame is on show, by pointer, touch and keyboard.

const PLAY = "M4 2v12l10-6z", PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";
const FRAME_MS = 330, FLOW_MS = 650, FEWEST_DAYS = 14;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

// What the visitor chose outlasts a run, so that the next setting shows on the same days.
const chosen = { lines: "weights", measure: "error", span: "", days: null, day: null };

function start(root, run) {
  const find = selector => root.querySelector(selector), stop = new AbortController();
  const on = (target, type, act) => target.addEventListener(type, act, { signal: stop.signal });
  const [picture, detail, overview, losses] = root.querySelectorAll("canvas");
  const slider = find("input"), playButton = find(".vc-play"), units = find(".vc-units");
  const lastFrame = run.epochs.length - 1, keptFrame = run.epochs.indexOf(run.kept);
  const [firstDay, lastDay] = [run.days(0), run.days(run.rows - 1)];

  const span = `${run.label} ${lastDay} ${run.days(run.bounds[2])} ${run.actual(run.rows - 1)}`;
  if (chosen.span !== span) Object.assign(chosen, { span, days: [run.days(run.opensOn), lastDay], day: null });
  let position = keptFrame, target = keptFrame, playing = false, flow = 1, unit = null, hovered = null;
  let request = 0, before = 0, told = "", across = {};

  const pickedRow = () => (chosen.day === null ? null : run.rowNear(chosen.day));

  function redraw() {
    if (request) return;
    before = performance.now();
    request = requestAnimationFrame(tick);
  }

  function tick() {
    const passed = performance.now() - before;
    request = 0;
    const most = playing ? passed / FRAME_MS : calm.matches ? Infinity : Math.max(1, Math.abs(target - position)) * (passed / 90);
    position = Math.abs(target - position) <= most ? target : position + Math.sign(target - position) * most;
    playing &&= position < target;
    flow = Math.min(1, flow + passed / FLOW_MS);
    if (position !== target || flow < 1) redraw();
    draw();
  }

  function draw() {
    if (!picture.clientWidth) return;
    const frame = playing ? Math.round(position) : target;
    const view = { ...chosen, frame, position: calm.matches ? frame : position, flow, unit, row: hovered ?? pickedRow() };
    if (!run.history) view.lines = "weights";
    placeUnits(drawNetwork(picture, run, view));
    across = { detail: drawDays(detail, run, view), overview: drawOverview(overview, run, view) };
    if (run.history) across.losses = drawLosses(losses, run, view);
    const state = JSON.stringify([frame, view.row, unit, playing, chosen]);
    if (state !== told) describe(view);
    told = state;
  }

  function describe(view) {
    const epoch = `Epoch ${fixed(run.epochs[view.frame], 0)} of ${fixed(run.epochs.at(-1), 0)}`;
    find(".vc-epoch").textContent = slider.ariaValueText = epoch;
    slider.value = view.frame;
    playButton.ariaLabel = playButton.title = playing ? "Pause" : "Play";
    playButton.querySelector("path").setAttribute("d", playing ? PAUSE : PLAY);
    find("[data-do=kept]").ariaPressed = view.frame === keptFrame;
    for (const name of ["lines", "measure"]) {
      for (const button of root.querySelectorAll(`[data-${name}]`)) button.ariaPressed = button.dataset[name] === view[name];
    }
    [...units.children].forEach((button, u) => (button.ariaPressed = u === unit));
    const places = view.row === null ? 0 : dayPlaces(run, view.row);
    detail.ariaValueNow = view.row ?? run.rows - 1;
    detail.ariaValueText = view.row === null ? "None picked" : `${dayText(run.days(view.row))}: predicted ${
      fixed(run.predicted(view.frame, view.row), places)}, actual ${fixed(run.actual(view.row), places)}`;
    overview.ariaValueNow = run.rowNear(chosen.days[0]);
    overview.ariaValueText = chosen.days.map(dayText).join(" to ");
    tell(find(".vc-story > div"), run, view);
    find(".vc-close").hidden = chosen.day === null && unit === null;
    if (!run.history) return;
    const scores = run.scores(view.frame, view.measure).map((score, split) => {
      const line = element("i");
      line.style.background = run.colours.splits[split];
      return element("span", {}, line, `${run.splitNames[split]} `, bold(view.measure === "loss" ? fixed(score, 3) : amount(score)));
    });
    find(".vc-now").replaceChildren(...scores, element("span", { className: "vc-aside" }, "Dashed: the naive guess on the same days"));
  }

  function placeUnits({ columns, unit: { width } }) {
    run.hidden.forEach(({ layer, place }, u) => {
      const { x, ys, pitch } = columns[layer + 1];
      units.children[u].style.cssText = `left: ${x - width / 2 - 3}px; top: ${ys[place] - pitch / 2}px; width: ${width + 6}px; height: ${pitch}px`;
    });
  }

  function goTo(frame) {
    [playing, target] = [false, clamp(frame, 0, lastFrame)];
    redraw();
  }

  function playOrPause() {
    if (playing) return goTo(Math.round(position));
    // It opens on the kept epoch, and a first press should show the whole of training.
    if (target === lastFrame || (target === keptFrame && !root.dataset.played)) position = 0;
    [playing, target, root.dataset.played] = [true, lastFrame, "yes"];
    redraw();
  }

  function showDays(first, length) {
    length = clamp(Math.round(length), Math.min(FEWEST_DAYS, lastDay - firstDay), lastDay - firstDay);
    first = clamp(Math.round(first), firstDay, lastDay - length);
    chosen.days = [first, first + length];
    redraw();
  }
  const daysShown = () => chosen.days[1] - chosen.days[0];
  const zoom = times => {
    const [first, last] = chosen.days, pivot = chosen.day >= first && chosen.day <= last ? chosen.day : last;
    showDays(pivot - (pivot - first) * times, daysShown() * times);
  };

  function pickRow(row, flowing) {
    chosen.day = run.days(clamp(row, 0, run.rows - 1));
    hovered = null;
    if (flowing && !calm.matches) flow = 0;
    showDays(clamp(chosen.days[0], chosen.day - daysShown(), chosen.day), daysShown());
  }

  function pickNothing() {
    chosen.day = hovered = unit = null;
    redraw();
  }

  // `act` is given the value under the pointer, on a press and for as long as it is held.
  function drag(canvas, name, act) {
    const value = event => across[name].invert(event.clientX - canvas.getBoundingClientRect().left);
    on(canvas, "pointerdown", event => {
      canvas.setPointerCapture(event.pointerId);
      act(value(event), true);
    });
    on(canvas, "pointermove", event => canvas.hasPointerCapture(event.pointerId) && act(value(event), false));
    return value;
  }

  function keys(target, actions) {
    on(target, "keydown", event => {
      if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[event.key](event);
    });
  }

  const frameNow = () => (playing ? Math.round(position) : target);
  const actions = {
    play: playOrPause,
    back: () => goTo(frameNow() - 1),
    forward: () => goTo(frameNow() + 1),
    kept: () => goTo(keptFrame),
    wider: () => zoom(2),
    closer: () => zoom(0.5),
    clear: pickNothing,
  };
  on(root, "click", event => {
    const { do: action, unit: number, ...choice } = event.target.closest("button")?.dataset ?? {};
    Object.assign(chosen, choice);
    actions[action]?.();
    if (number) [unit, chosen.day] = unit === +number && chosen.day === null ? [null, null] : [+number, null];
    redraw();
  });
  on(slider, "input", () => goTo(+slider.value));
  keys(slider, { " ": playOrPause });
  keys(root, { Escape: pickNothing });
  drag(losses, "losses", epoch => goTo(nearest(run.epochs.length, frame => run.epochs[frame], epoch)));

  const rowAt = day => run.rowNear(clamp(day, ...chosen.days));
  const dayUnder = drag(detail, "detail", (day, pressed) => pickRow(rowAt(day), pressed));
  on(detail, "pointermove", event => {
    if (event.pointerType === "mouse" && chosen.day === null) hovered = rowAt(dayUnder(event));
    redraw();
  });
  on(detail, "pointerleave", () => {
    hovered = null;
    redraw();
  });
  const move = rows => () => pickRow(chosen.day === null ? run.rowNear(chosen.days[1]) : pickedRow() + rows, chosen.day === null);
  const zooms = { "+": actions.closer, "=": actions.closer, "-": actions.wider };
  keys(detail, { ArrowLeft: move(-1), ArrowRight: move(1), ArrowDown: move(-7), ArrowUp: move(7), Enter: move(0), ...zooms });

  let grip = 0;
  drag(overview, "overview", (day, pressed) => {
    if (pressed) grip = day >= chosen.days[0] && day <= chosen.days[1] ? day - chosen.days[0] : daysShown() / 2;
    showDays(day - grip, daysShown());
  });
  const slide = share => () => showDays(chosen.days[0] + share * daysShown(), daysShown());
  keys(overview, { ArrowLeft: slide(-0.25), ArrowRight: slide(0.25), Home: slide(-1e6), End: slide(1e6), ...zooms });

  units.replaceChildren(...run.hidden.map((_, u) => {
    const button = element("button", { tabIndex: u ? -1 : 0, ariaLabel: unitName(run, u), title: unitName(run, u) });
    button.dataset.unit = u;
    return button;
  }));
  const focusBy = step => ({ target: from }) => {
    const to = units.children[+from.dataset.unit + step];
    if (!to) return;
    [from.tabIndex, to.tabIndex] = [-1, 0];
    to.focus();
  };
  const inLayer = run.units[0]?.length;
  keys(units, { ArrowUp: focusBy(-1), ArrowDown: focusBy(1), ArrowLeft: focusBy(-inLayer), ArrowRight: focusBy(inLayer) });

  slider.max = lastFrame;
  detail.ariaValueMax = overview.ariaValueMax = run.rows - 1;
  picture.ariaLabel = `A network from ${plural(run.inputCount, "input")} through ${plural(run.units.length, "hidden layer")} to the next day`;
  delete root.dataset.played;
  root.classList.toggle("vc-still", !run.history);
  for (const key of root.querySelectorAll("[data-colour]")) key.style.background = run.colours[key.dataset.colour];
  const sizes = new ResizeObserver(redraw);
  sizes.observe(root);
  on(root, "transitionend", redraw);
  document.fonts.ready.then(() => stop.signal.aborted || redraw());
  showDays(chosen.days[0], daysShown());
  root.dataset.run = run.id;

  return () => {
    stop.abort();
    sizes.disconnect();
    cancelAnimationFrame(request);
  };
}

// Streamlit may call this again for the run that is already playing.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".vc-player"), bytes = new Uint8Array(data);
  if (root.dataset.run !== readHeader(bytes).id) {
    root.stop?.();
    root.stop = start(root, unpack(bytes));
  }
  return () => {
    root.stop();
    delete root.dataset.run;
  };
}
