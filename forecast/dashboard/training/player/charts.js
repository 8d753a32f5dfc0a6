// Predicted against actual, the strip that moves along it, and the loss curves. Each gives its scale across.

// A missing day breaks the line.
const daily = (run, rows, x, y) =>
  rows.flatMap(row => [...(run.days(row) - run.days(row - 1) > 1 ? [null] : []), [x(run.days(row)), y(row)]]);

function shadeSplits(pen, run, x, height, alpha, named) {
  run.splitNames.forEach((name, split) => {
    const [first, end] = run.bounds.slice(split), colour = run.colours.splits[split];
    if (first === end) return;
    const [left, right] = [x(run.days(first) - 0.5), x(run.days(end - 1) + 0.5)];
    pen.box(left, 0, right - left, height, { colour, alpha });
    named(name, left, right, colour);
  });
}

function drawDays(canvas, run, view) {
  const pen = penFor(canvas), [first, last] = view.days, bottom = pen.height - 17;
  const rows = range(0, run.rows).filter(row => run.days(row) >= first - 1 && run.days(row) <= last + 1);
  const kept = run.epochs.indexOf(run.kept), actual = rows.map(row => run.actual(row));
  let [low, high] = extent(rows.length ? [...actual, ...rows.map(row => run.predicted(kept, row))] : [0, 1]);
  if (low === high) [low, high] = [low - (low ? 1 : 0), high + 1];
  const log = extent(actual)[0] >= 0 && high > 12 * Math.max(10, actual.toSorted((a, b) => a - b)[Math.floor(0.75 * rows.length)]);
  const y = scale(low, high, bottom - 8, 17, log ? symlog : undefined);
  const left = valueAxis(pen, log ? logTicks(Math.max(low, 0), high, 0) : ticks(low, high, 4), y);
  const x = scale(first - 0.5, last + 0.5, left, pen.width), predicted = glide(view.position, run.predicted);
  dateAxis(pen, first, last, x, pen.height - 8);
  pen.within(left, 0, pen.width, bottom, () => {
    const title = (run.label.length > 28 ? `${run.label.slice(0, 27)}…` : run.label) + (log ? " (log scale)" : "");
    shadeSplits(pen, run, x, bottom, 0.07, (name, start, end, colour) => {
      const right = Math.min(end, pen.width) - 4;
      if (right - Math.max(start, left + pen.measure(title)) > 76) pen.text(`${name} days`, right, 8, { colour, alpha: 1, align: "right" });
    });
    pen.text(title, left + 4, 8, { align: "left" });
    const dense = rows.length > pen.width;
    if (view.unit !== null) drawFiring(pen, run, view, rows, x, bottom);
    pen.line(daily(run, rows, x, row => y(run.actual(row))), { colour: run.colours.actual, thick: dense ? 1.3 : 2.2 });
    pen.line(daily(run, rows, x, row => y(predicted(row))), { colour: run.colours.predicted, thick: dense ? 0.8 : 1.4 });
    if (view.row === null) return;
    const at = x(run.days(view.row));
    pen.line([[at, 0], [at, bottom]], { alpha: 0.6 });
    pen.dot(at, y(run.actual(view.row)), 4, { colour: run.colours.actual });
    pen.dot(at, y(predicted(view.row)), 4, { colour: run.colours.predicted });
  });
  return x;
}

function drawFiring(pen, run, view, rows, x, bottom) {
  const values = glide(view.position, run.values), above = row => values(row, view.unit) - run.rest;
  const most = Math.max(1e-9, extent(range(0, run.rows).map(above))[1]), across = x(1) - x(0);
  for (const row of rows.filter(row => above(row) > 0)) {
    pen.box(x(run.days(row) - 0.5), 0, across, bottom, { colour: run.colours.unit, alpha: 0.06 + (0.4 * above(row)) / most });
  }
}

function drawOverview(canvas, run, view) {
  const pen = penFor(canvas), rows = range(0, run.rows);
  const x = scale(run.days(0) - 0.5, run.days(run.rows - 1) + 0.5, 1, pen.width - 1);
  const y = scale(...extent(rows.map(row => run.actual(row))), pen.height - 2, 12, run.logScale ? symlog : undefined);
  shadeSplits(pen, run, x, pen.height, 0.16, (name, left, right) => {
    if (right - left > pen.measure(name) + 4) pen.text(name, (left + right) / 2, 7);
  });
  pen.line(daily(run, rows, x, row => y(run.actual(row))), { colour: run.colours.actual, thick: 0.8 });
  const [left, right] = [x(view.days[0] - 0.5), x(view.days[1] + 0.5)];
  pen.box(left, 1, right - left, pen.height - 2, { alpha: 0.07 }, 3);
  pen.box(left, 1, right - left, pen.height - 2, { thick: 1.5, alpha: 0.8 }, 3);
  return x;
}

function drawLosses(canvas, run, view) {
  const pen = penFor(canvas), bottom = pen.height - 17, { epoch: epochs } = run.history;
  const curves = CURVES[view.measure].map(name => run.history[name]), naive = run.naive[view.measure];
  const [low, high] = extent([...curves.flat(), ...naive]), log = low > 0 && high > 30 * low;
  const y = scale(low, high, bottom - 6, 17, log ? Math.log : undefined);
  const left = valueAxis(pen, log ? logTicks(low, high, -8) : ticks(low, high, 4), y);
  const x = scale(0, epochs.at(-1), left + 4, pen.width - 6);
  for (const epoch of ticks(0, epochs.at(-1), pen.width / 60, 1)) pen.text(fixed(epoch, 0), x(epoch), pen.height - 8);
  const title = `${view.measure === "loss" ? `Scaled ${run.loss.toUpperCase()}` : "Mean error"} by epoch${log ? " (log)" : ""}`;
  pen.text(title, left + 4, 8, { align: "left" });
  pen.line([[x(run.kept), 16], [x(run.kept), bottom]], { alpha: 0.35, dash: [2, 3] });
  const clear = x(run.kept) > left + pen.measure(title) + 20;
  pen.text("kept", x(run.kept) + (clear ? 0 : 14), clear ? 8 : bottom - 8);
  const now = x(glide(view.position, frame => run.epochs[frame])());
  pen.line([[now, 16], [now, bottom]], { alpha: 0.6 });
  curves.forEach((curve, split) => {
    const colour = run.colours.splits[split], points = curve.map((value, i) => [x(epochs[i]), y(value)]);
    pen.line([[left, y(naive[split])], [pen.width, y(naive[split])]], { colour, dash: [5, 4], thick: 1.2 });
    pen.line(points, { colour, thick: 2, alpha: 0.35 });
    pen.within(0, 0, now, pen.height, () => pen.line(points, { colour, thick: 2 }));
    pen.dot(now, y(glide(view.position, frame => run.scores(frame, view.measure)[split])()), 3.5, { colour });
  });
  return x;
}
