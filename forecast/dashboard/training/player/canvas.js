// What the drawings share: a sharp canvas in the theme's colours, scales and ticks.

function penFor(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas, style = getComputedStyle(canvas);
  const [across, down] = [width, height].map(size => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d"), ink = style.color;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { font: `11px ${style.fontFamily}`, textBaseline: "middle", lineJoin: "round" });

  function paint({ colour = ink, alpha = 1, thick = 0, dash = [], shift = 0 }, trace) {
    Object.assign(context, { globalAlpha: alpha, strokeStyle: colour, fillStyle: colour, lineDashOffset: shift });
    context.setLineDash(dash);
    context.beginPath();
    trace();
    context.lineWidth = thick || 1;
    thick ? context.stroke() : context.fill();
  }
  return {
    width, height,
    paper: style.getPropertyValue("--st-background-color") || "white",
    // A null among the points breaks the line.
    line: (points, looks) => paint({ thick: 1, ...looks }, () =>
      points.forEach((point, i) => point && context[points[i - 1] ? "lineTo" : "moveTo"](...point))),
    link: ([x, y], [toX, toY], looks) => paint(looks, () => {
      context.moveTo(x, y);
      context.bezierCurveTo((x + toX) / 2, y, (x + toX) / 2, toY, toX, toY);
    }),
    box: (x, y, across, down, looks, round = 0) => paint(looks, () => context.roundRect(x, y, across, down, round)),
    dot: (x, y, radius, looks) => paint(looks, () => context.arc(x, y, radius, 0, 2 * Math.PI)),
    measure: text => context.measureText(text).width,
    text(text, x, y, { align = "center", alpha = 0.75, colour = ink } = {}) {
      Object.assign(context, { globalAlpha: alpha, fillStyle: colour, textAlign: align });
      const half = align === "center" ? context.measureText(text).width / 2 : 0;
      context.fillText(text, clamp(x, half, width - half), y);
    },
    within(x, y, across, down, draw) {
      context.save();
      context.beginPath();
      context.rect(x, y, across, down);
      context.clip();
      draw();
      context.restore();
    },
  };
}

function scale(low, high, from, to, warp = value => value) {
  const start = warp(low), span = warp(high) - start || 1;
  const at = value => from + ((to - from) * (warp(value) - start)) / span;
  return Object.assign(at, { invert: pixel => low + ((high - low) * (pixel - from)) / (to - from) });
}
const symlog = value => Math.sign(value) * Math.log1p(Math.abs(value));
const extent = values => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

function ticks(low, high, count, least = 0) {
  const rough = Math.max((high - low) / count, least), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(times => times * power >= rough);
  return step ? range(Math.ceil(low / step), Math.floor(high / step) + 1).map(i => i * step) : [low];
}

function logTicks(low, high, least) {
  const all = range(least, 16).flatMap(power => [10 ** power, 3 * 10 ** power]).filter(v => v >= low && v <= high);
  return all.length < 2 ? ticks(low, high, 4) : all.filter((_, i) => i % Math.ceil(all.length / 5) === 0);
}

// Draws the grid and its labels, with as many digits as tell them apart, and gives their width.
function valueAxis(pen, values, y) {
  const labelled = digits => {
    const format = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: digits });
    return values.map(value => format.format(value).replace("-", "−").replace("K", "k"));
  };
  let digits = 3;
  while (digits < 12 && new Set(labelled(digits)).size < values.length) digits++;
  const labels = labelled(digits), left = 8 + Math.max(22, ...labels.map(pen.measure));
  values.forEach((value, i) => {
    pen.line([[left, y(value)], [pen.width, y(value)]], { alpha: 0.1 });
    pen.text(labels[i], left - 5, y(value), { align: "right" });
  });
  return left;
}

function dateAxis(pen, first, last, x, y) {
  const apart = 62 / (x(first + 1) - x(first));
  const months = [1, 2, 3, 6, 12, 24].find(count => 30 * count >= apart) ?? 60;
  for (const day of range(Math.ceil(first), Math.floor(last) + 1)) {
    const date = dateOf(day), month = date.getUTCMonth(), year = date.getUTCFullYear();
    if (apart <= 14) {
      // Day 4 was a Monday.
      if ((day - 4) % [1, 2, 7, 14].find(days => days >= apart) === 0) pen.text(`${date.getUTCDate()} ${MONTHS[month]}`, x(day), y);
    } else if (date.getUTCDate() === 1 && (12 * year + month) % months === 0) {
      pen.text(months >= 12 ? year : `${MONTHS[month]} ${year}`, x(day), y);
    }
  }
}
