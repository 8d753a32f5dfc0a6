// The words beside the picture: about the picked day, the picked unit, or how to read it.

// Text goes in as text, since a label or a kind of event is the user's.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}
const paragraph = (...parts) => element("p", {}, ...parts);
const bold = text => element("b", {}, text);

// As many decimals as the model's usual miss has, and at least those of the day itself.
const dayPlaces = (run, row) => Math.min(placesFor(run.errors[0]), Math.abs(run.actual(row)) >= 100 ? 1 : 8);

function tell(panel, run, view) {
  const parts = view.unit !== null && view.row === null ? unitStory(run, view) : view.row !== null ? dayStory(run, view) : guide(run);
  panel.replaceChildren(...parts.filter(Boolean));
}

function guide(run) {
  const deep = run.units.length > 0;
  return [
    element("h4", {}, "Watch it learn"),
    run.history && paragraph(bold("Play"), " to go through training, from the untrained network on."),
    paragraph(bold("Pick a day"), " on the chart to follow its inputs to its prediction."),
    deep && paragraph(bold("Pick a unit"), " to see what it responds to. Its seven bars are how often it fires, Monday to Sunday."),
    !deep && paragraph("A linear model has no units: each line is one input's weight in the sum."),
    run.members > 1 && paragraph(`This is the first of ${run.members} members, whose outputs are averaged.`),
    run.activation === "maxout" && deep && paragraph("The lines into a Maxout unit are its first piece's."),
    run.residual && run.units.length > 1 && paragraph("Dashed bridges are the residual connections."),
  ];
}

function dayStory(run, { frame, row, unit }) {
  const places = dayPlaces(run, row), number = value => fixed(value, places);
  const rounded = value => Number(value.toFixed(places));
  const predicted = run.predicted(frame, row), moved = rounded(predicted) - rounded(run.origin(row));
  const lines = [
    [run.originName, number(run.origin(row))],
    [run.members > 1 ? `Change, from ${run.members} members` : `Change, from output ${unitText(run.output(frame, row))}`, (moved >= 0 ? "+" : "") + number(moved)],
    ["Predicted", number(predicted), "vc-sum"],
    ["Actual", number(run.actual(row))],
  ];
  const firing = run.units.map((_, layer) => run.firing(frame, row, layer));
  const counts = firing.length > 3 ? extent(firing).map(n => fixed(n, 0)).join(" to ") : new Intl.ListFormat("en-GB").format(firing.map(n => fixed(n, 0)));
  const thin = run.activation === "relu" ? " The silent ones drop out, which leaves a thin linear network. Another day picks another." : "";
  const fire = run.rest ? "are over a half" : run.activation === "relu" ? "fire" : "are above zero";
  return [
    element("h4", {}, `${dayText(run.days(row))} · ${run.splitNames[run.splitOf(row)].toLowerCase()}`),
    element("dl", {}, ...lines.flatMap(([name, value, className = ""]) => [element("dt", { className }, name), element("dd", { className }, value)])),
    firing.length > 0 && paragraph(`Of ${firing.length > 1 ? "each layer's" : "the"} ${plural(run.width, "unit")}, ${counts} ${fire}.${thin}`),
    unit !== null
      ? paragraph(`${unitName(run, unit)} gives ${unitText(run.values(frame, row, unit))}.`)
      : paragraph("The bars on the left are the day's scaled inputs."),
  ];
}

const unitName = (run, unit) => `Unit ${run.hidden[unit].number + 1} of layer ${run.hidden[unit].layer + 1}`;

function unitStory(run, { frame, unit }) {
  const fires = range(0, run.rows).filter(row => run.values(frame, row, unit) > run.rest).length;
  const links = run.inputs.map((input, i) => [input, run.patterns(frame, unit, i)]).filter(([, link]) => Math.abs(link) >= 0.2);
  const named = links.toSorted((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 2)
    .map(([input, link]) => `${inputName(input)} ${input[1] ? "was" : "is"} ${link > 0 ? "high" : "low"}`);
  const percent = share => `${Math.round(100 * share)}%`;
  const shares = range(0, 7).map(day => run.weekdays(frame, unit, day));
  const bars = element("div", { className: "vc-week" }, ...shares.map((share, day) => {
    const bar = element("span", { title: `${WEEKDAYS[day]}s: ${percent(share)}` }, element("i"), WEEKDAYS[day].slice(0, 2));
    bar.firstChild.style.cssText = `height: ${1 + 30 * share}px; background: ${run.colours.unit}`;
    return bar;
  }));
  return [
    element("h4", {}, unitName(run, unit)),
    paragraph(fires ? `It fires on ${percent(fires / run.rows)} of days, shaded on the chart.` : "It never fires."),
    bars,
    named.length > 0 && paragraph(`It rises most when ${named.join(", and when ")}.`),
    paragraph(`The bars on the left are its correlation with each input. Its bias is ${unitText(run.biases(frame, unit))}.`),
  ];
}
