// The picture of the network: inputs, units and the output, joined by their weights.

function networkLayout(run, width, height) {
  const depth = run.units.length, narrow = width < 420;
  const [top, bottom, left, right] = [18, height - 16, narrow ? 74 : 110, width - (narrow ? 28 : 34)];
  const gap = (right - left) / (depth + 1);
  const column = (x, count, tallest) => {
    const pitch = Math.min(tallest, (bottom - top) / count), start = (top + bottom - pitch * (count - 1)) / 2;
    return { x, pitch, ys: range(0, count).map(i => start + i * pitch) };
  };
  const columns = [run.inputs, ...run.units, [0]].map((nodes, i) => column(left + i * gap, nodes.length, i ? 38 : 24));
  // Holidays and events stand apart from the days, with room for their names.
  const apart = run.inputs.map(([special], i) => (i && special !== run.inputs[i - 1][0] ? 7 : 0));
  const spare = apart.reduce((a, b) => a + b), inputs = column(left, run.inputs.length, Math.min(24, (bottom - top - spare) / apart.length));
  let shift = -spare / 2;
  columns[0] = { ...inputs, ys: inputs.ys.map((y, i) => y + (shift += apart[i])) };
  const unit = { width: Math.min(38, 0.6 * gap), height: Math.min(22, columns[1].pitch - 4) };
  return { columns, unit, gap, narrow };
}

// By layer, the size of a thick line. It holds for all frames, so that growth shows.
function lineScales(run, read) {
  return run.layers.map(({ weight, from, numbers }) => {
    const places = range(weight, weight + from * numbers.length);
    const nearLargest = frame => Float64Array.from(places, i => Math.abs(read(frame, i))).sort()[Math.floor(0.97 * places.length)];
    return Math.max(1e-9, ...run.epochs.map((_, frame) => nearLargest(frame)));
  });
}

function drawNetwork(canvas, run, view) {
  const pen = penFor(canvas), layout = networkLayout(run, pen.width, pen.height);
  drawLinks(pen, run, view, layout);
  drawInputs(pen, run, view, layout);
  drawUnits(pen, run, view, layout);
  drawOutput(pen, run, view, layout);
  return layout;
}

const signColour = (run, value) => (value < 0 ? run.colours.negative : run.colours.positive);
const isSilent = (run, view, unit) => view.row !== null && run.values(view.frame, view.row, unit) === 0;

function drawLinks(pen, run, view, { columns, unit, gap }) {
  const read = view.lines === "learned" ? (frame, i) => run.weights(frame, i) - run.weights(0, i) : run.weights;
  const weight = glide(view.position, read), scales = (run[`${view.lines}Scales`] ??= lineScales(run, read));
  const depth = run.units.length;
  run.layers.forEach((layer, index) => {
    const [from, to] = columns.slice(index), crowd = Math.min(1, 9 / Math.sqrt(from.ys.length * to.ys.length));
    const [start, end] = [from.x + (index ? unit.width / 2 : 0), to.x - (index < depth ? unit.width / 2 : 24)];
    from.ys.forEach((y, i) => to.ys.forEach((toY, j) => {
      const value = weight(layer.weight + i * to.ys.length + j), size = Math.min(1.3, Math.abs(value) / scales[index]);
      const ends = [index ? run.layers[index - 1].first + i : -1, index < depth ? layer.first + j : -1];
      // A residual connection carries a value past a silent unit.
      const passes = run.residual && index > 1;
      const noInput = !index && view.row !== null && run.x(view.row, i) === 0;
      if (size < 0.03 || noInput || ends.some((u, to) => u >= 0 && (to || !passes) && isSilent(run, view, u))) return;
      const picked = view.unit !== null && ends.includes(view.unit), emphasis = picked ? 1 : crowd;
      const alpha = (view.unit === null || picked ? 1 : 0.15) * Math.min(1, 0.06 + emphasis * size ** 1.3);
      const looks = { colour: signColour(run, value), alpha, thick: 0.4 + 3.2 * crowd * size };
      // The picked day's values travel from layer to layer.
      const travelled = view.flow * (depth + 1) - index;
      if (travelled < 1) pen.link([start, y], [end, toY], { ...looks, alpha: alpha / 5 });
      const length = Math.hypot(end - start, toY - y) * 1.1, dash = travelled < 1 ? [travelled * length, 2 * length] : [];
      if (travelled > 0) pen.link([start, y], [end, toY], { ...looks, dash });
    }));
    // Where there is room, the output's weights and bias are written out.
    if (index === depth && from.pitch >= 14 && gap > 120) {
      from.ys.forEach((y, i) => pen.text(unitText(read(view.frame, layer.weight + i)), start + 6, y - 7, { align: "left", alpha: 0.9 }));
      const bias = frame => run.biases(frame, layer.first), moved = bias(view.frame) - (view.lines === "learned" ? bias(0) : 0);
      pen.text(`bias ${unitText(moved)}`, to.x, to.ys[0] - 24);
    }
    if (run.residual && index > 0 && index < depth) {
      const y = to.ys[0] - unit.height / 2 - 3;
      pen.line([[from.x, y + 3], [from.x + 4, y - 3], [to.x - 4, y - 3], [to.x, y + 3]], { alpha: 0.6, dash: [3, 2] });
    }
  });
}

// The window is a bar chart on its side: the picked day's inputs, or the pattern of the picked unit.
function drawInputs(pen, run, view, { columns: [{ x, ys, pitch }], narrow }) {
  const reach = narrow ? 11 : 18, axis = x - reach - 2, thick = Math.max(1, Math.min(12, pitch - 1));
  const pattern = glide(view.position, run.patterns);
  const bars = ys.map((_, i) => (view.row !== null ? run.x(view.row, i) : view.unit !== null ? pattern(view.unit, i) : null));
  const longest = Math.max(view.row === null ? 0.5 : 1, ...bars.map(Math.abs));
  let free = -Infinity;
  run.inputs.forEach(([special, back], i) => {
    const length = (reach * bars[i]) / longest, y = ys[i] - thick / 2;
    pen.box(axis - reach, y, 2 * reach, thick, { alpha: (special ? 0.22 : back % 7 ? 0.12 : 0.32) / (bars[i] === null ? 1 : 2) }, 1);
    pen.box(axis + Math.min(0, length), y, Math.abs(length), thick, { colour: signColour(run, length) });
    const each = pitch >= 11, opens = special ? special !== run.inputs[i - 1]?.[0] : !i || back % 7 === 0;
    const at = ys[i] + (special && !each ? 1.5 * pitch : 0);
    if (!(each || opens) || at < free) return;
    const group = special?.replace("Your event", "Event").slice(0, 7), daysBack = `−${back} d`;
    const name = !special ? (narrow ? daysBack : inputName([null, back])) : !each || !back ? group : narrow ? daysBack : `${group} ${daysBack}`;
    pen.text(name, axis - reach - 4, at, { align: "right" });
    free = at + 11;
  });
  pen.text(plural(run.window, "day") + (narrow ? "" : " in"), axis, 6, { alpha: 1 });
  const hidden = run.inputCount - run.inputs.length;
  if (hidden) pen.text(`+${fixed(hidden, 0)} weaker`, axis, pen.height - 6);
}

function drawUnits(pen, run, view, { columns, unit: { width, height }, gap }) {
  const weekdays = glide(view.position, run.weekdays), values = glide(view.position, run.values);
  const strongest = view.row === null ? 0 : Math.max(1e-9, ...run.hidden.map((_, u) => Math.abs(values(view.row, u))));
  run.hidden.forEach(({ layer, place }, u) => {
    const { x, ys } = columns[layer + 1], box = [x - width / 2, ys[place] - height / 2, width, height];
    const silent = isSilent(run, view, u), reached = view.flow * (run.units.length + 1) >= layer + 1;
    pen.box(...box, { colour: pen.paper }, 4);
    if (view.row === null) {
      const step = (width - 4) / 7;
      for (const day of range(0, 7)) {
        const tall = weekdays(u, day) * (height - 4);
        pen.box(box[0] + 2 + day * step, box[1] + height - 2 - tall, 0.8 * step, tall, { colour: run.colours.unit });
      }
    } else if (reached) {
      const alpha = silent ? 0.08 : 0.12 + (0.45 * Math.abs(values(view.row, u))) / strongest;
      pen.box(...box, { colour: silent ? undefined : run.colours.unit, alpha }, 4);
      if (width >= 28) pen.text(silent ? "0" : unitText(run.values(view.frame, view.row, u)), x, ys[place] + 0.5, { alpha: silent ? 0.4 : 1 });
    }
    pen.box(...box, u === view.unit ? { thick: 2.5 } : { thick: 1, alpha: silent ? 0.15 : 0.5 }, 4);
  });
  const depth = run.units.length, hidden = fixed(run.width - (run.units[0]?.length ?? 0), 0);
  run.units.forEach((_, layer) => {
    const { x } = columns[layer + 1];
    if (gap > 16 || layer % 2) pen.text(gap > 60 ? `Layer ${layer + 1}` : layer + 1, x, 6, { alpha: 1 });
    if (hidden !== "0" && gap > 64) pen.text(`+${hidden} weaker`, x, pen.height - 6);
  });
  if (depth && hidden !== "0" && gap <= 64) {
    pen.text(`+${hidden} weaker in each layer`, (columns[1].x + columns[depth].x) / 2, pen.height - 6);
  }
}

function unitText(value) {
  const size = Math.abs(value);
  return fixed(value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.01 || !size ? 2 : 3);
}

function drawOutput(pen, run, view, { columns, gap }) {
  const { x, ys: [y] } = columns.at(-1), box = [x - 24, y - 13, 48, 26];
  pen.box(...box, { colour: pen.paper }, 13);
  pen.box(...box, { colour: run.colours.predicted, thick: 2 }, 13);
  pen.text(run.members > 1 ? "Member 1" : "Output", x, gap > 40 ? 6 : y - 24, { alpha: 1 });
  if (view.row === null) return pen.text("next day", x, y + 0.5);
  if (view.flow < 1) return;
  pen.text(unitText(run.output(view.frame, view.row)), x, y + 0.5, { alpha: 1 });
  pen.text(run.members > 1 ? "↓ all" : "↓", x, y + 22);
  pen.text(fixed(run.predicted(view.frame, view.row), dayPlaces(run, view.row)), x, y + 36, { alpha: 1 });
}
