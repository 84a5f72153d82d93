// Lists the source, with each line's costs beside it.

const TOKENS =
  /(\/\/.*|\/\*.*?\*\/)|("(?:\\.|[^"\\])*")|\b(__\w+__|__sync\w+|if|else|for|while|do|return|const|constexpr|template|struct|extern)\b/g;

const rowId = (place) => `line-${place.file}-${place.line}`;
const isInView = (view, { file, line }) =>
  view.spans.some((span) => span.file === file && span.first <= line && line <= span.last);

function coloured(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = match[1] ? "comment" : match[2] ? "string" : "keyword";
    parts.push(text.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

// A topic is one thing that a line can show: a finding, or one kind of access.
function drawBadge({ finding, access }, index) {
  const attributes = (kind) => ({ class: `badge ${kind}`, "data-topic": index });
  if (finding) return html("span", attributes(finding.is_note ? "" : "fault"), labelOf(finding));
  return html(
    "span",
    attributes(access.advice ? "costly" : ""),
    [access.name, access.mean].filter(Boolean).join(": "),
  );
}

function drawRow(place, text, topics, isDimmed, choose) {
  const attributes = {
    id: rowId(place),
    class: `row${isDimmed ? " dimmed" : ""}`,
    role: "option",
    "aria-selected": "false",
    click: (event) => choose(place, Number(event.target.dataset.topic ?? -1)),
  };
  return html(
    "div",
    attributes,
    html("span", { class: "number" }, place.line),
    html(
      "span",
      { class: "body" },
      html("code", {}, coloured(text)),
      html("span", { class: "badges" }, topics.map(drawBadge)),
    ),
  );
}

function drawSource(view, topicsAt, choose) {
  return report.files.map(({ name, lines }, file) => [
    html("div", { class: "file", role: "presentation" }, name),
    lines.map(({ line, text, follows_gap }) => {
      const place = { file, line },
        topics = topicsAt(place);
      return [
        follows_gap && html("div", { class: "skipped", role: "presentation" }, "⋮"),
        drawRow(place, text, topics, !topics.length && !isInView(view, place), choose),
      ];
    }),
  ]);
}

// Marks the chosen line, and the other lines of the finding that is shown, if there is one.
function markSource(place, finding) {
  const source = byId("source");
  source.querySelector(".gap")?.remove();
  for (const row of source.querySelectorAll(".involved")) row.classList.remove("involved");
  source.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
  const involved = (finding?.places ?? []).map((each) => byId(rowId(each)));
  for (const row of involved) row?.classList.add("involved");
  if (finding?.race?.is_marked_in_source) {
    const [first, second] = finding.places;
    const text = `No __syncthreads() between lines ${first.line} and ${second.line}`;
    involved[1]?.before(html("div", { class: "gap", role: "presentation" }, text));
  }
  const row = byId(rowId(place));
  if (!row) return;
  row.setAttribute("aria-selected", "true");
  source.setAttribute("aria-activedescendant", row.id);
  // scrollIntoView() would also scroll a page that embeds this one.
  const top = row.offsetTop - source.scrollTop;
  if (finding || top < 30 || top + row.offsetHeight > source.clientHeight)
    source.scrollTop = row.offsetTop - 0.55 * (source.clientHeight - row.offsetHeight);
}
