// Reads the message that `packed` writes, and words its numbers.

const ARRAYS = { float16: Uint16Array, uint16: Uint16Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const CURVES = { loss: ["train", "validation", "test"], error: ["train_mae", "validation_mae", "test_mae"] };

function fromHalf(bits) {
  const power = (bits >> 10) & 31, fraction = (bits & 1023) / 1024;
  return (bits >> 15 ? -1 : 1) * (power ? (1 + fraction) * 2 ** (power - 15) : fraction * 2 ** -14);
}

function readHeader(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(4, end))), end };
}

// Each array becomes a function of its indexes, such as `values(frame, row, unit)`.
function unpack(bytes) {
  const run = readHeader(bytes);
  let at = run.end;
  for (const [name, type, shape] of run.arrays) {
    const size = shape.reduce((a, b) => a * b, ARRAYS[type].BYTES_PER_ELEMENT);
    const flat = new ARRAYS[type](bytes.slice(at, (at += size)).buffer);
    const [, rows = 1, columns = 1] = shape;
    const read = (i, j = 0, k = 0) => flat[(i * rows + j) * columns + k];
    run[name] = type === "float16" ? (i, j, k) => fromHalf(read(i, j, k)) : read;
  }
  run.rows = run.bounds[3];
  run.predicted = (frame, row) => run.origin(row) + run.change(frame, row);
  run.splitOf = row => (row >= run.bounds[1]) + (row >= run.bounds[2]);
  run.rowNear = day => nearest(run.rows, run.days, day);
  // A layer's `first` unit and first `weight` are its places in the arrays. The output is the last layer.
  let first = 0, weight = 0, from = run.inputs.length;
  run.layers = [...run.units, [0]].map(numbers => {
    const layer = { numbers, first, weight, from };
    first += numbers.length;
    weight += from * numbers.length;
    from = numbers.length;
    return layer;
  });
  run.hidden = run.units.flatMap((numbers, layer) => numbers.map((number, place) => ({ layer, place, number })));
  run.scores = (frame, measure) => {
    const at = run.history.epoch.indexOf(run.epochs[frame]);
    return CURVES[measure].map(name => run.history[name][at]);
  };
  return run;
}

const range = (start, end) => Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const nearest = (count, at, to) =>
  range(0, count).reduce((best, i) => (Math.abs(at(i) - to) < Math.abs(at(best) - to) ? i : best), 0);

// Between two frames, shapes glide. Numbers are always those of a frame.
function glide(position, read) {
  const before = Math.floor(position), part = position - before;
  return part ? (...at) => (1 - part) * read(before, ...at) + part * read(before + 1, ...at) : (...at) => read(before, ...at);
}

const FORMATS = new Map();
function fixed(value, places) {
  if (!FORMATS.has(places)) {
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places, signDisplay: "negative" };
    FORMATS.set(places, new Intl.NumberFormat("en-US", digits));
  }
  return FORMATS.get(places).format(value).replace("-", "−");
}
const placesFor = size => (size >= 100 || !size ? 0 : size >= 10 ? 1 : size >= 0.1 ? 2 : clamp(1 - Math.floor(Math.log10(size)), 0, 8));
const amount = value => fixed(value, placesFor(Math.abs(value)));
const plural = (count, noun) => `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;

const dateOf = day => new Date(day * 86_400_000);
function dayText(day) {
  const date = dateOf(day), weekday = WEEKDAYS[(date.getUTCDay() + 6) % 7].slice(0, 3);
  return `${weekday} ${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

function inputName([special, back]) {
  const when = ["today", "yesterday"][back] ?? `${back} days ago`;
  return special ? `${special} ${when}` : when;
}
