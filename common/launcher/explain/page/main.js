// Keeps track of the chosen kernel, line and topic, and redraws the parts that depend on them.

const NO_KERNEL = {
  kernel: "",
  rung: "",
  about: "",
  spans: [],
  accesses: [],
  prediction: { reason: "no kernel ran" },
};
const chosen = { view: null, place: null, viewer: null };

const belongsTo = (finding, view) =>
  [view.kernel, ""].includes(finding.kernel) && [view.rung, ""].includes(finding.rung);

// A finding shows in every view, unless it belongs only to other ones.
const showsIn = (finding, view) =>
  belongsTo(finding, view) || !report.views.some((other) => belongsTo(finding, other));

function topicsAt(place, view = chosen.view) {
  const findings = report.findings.filter(
    (each) => each.places.some((one) => isSameLine(one, place)) && showsIn(each, view),
  );
  const accesses = view.accesses.filter((access) => isSameLine(access, place));
  return [...findings.map((finding) => ({ finding })), ...accesses.map((access) => ({ access }))];
}

const interestOf = ({ finding, access }) =>
  finding ? (finding.is_note ? 1 : 4) : access.is_opening ? 3 : access.advice ? 2 : 0;

function showView(view) {
  const { prediction } = view;
  chosen.view = view;
  [...byId("views").children].forEach((tab, index) =>
    tab.setAttribute("aria-pressed", report.views[index] === view),
  );
  const tab = byId("views").querySelector('[aria-pressed="true"]');
  if (tab) byId("views").scrollTop = tab.offsetTop - tab.offsetHeight;
  setChildren(byId("source"), drawSource(view, topicsAt, chooseLine));
  setChildren(byId("about"), prose(view.about));
  setChildren(
    byId("prediction"),
    drawPrediction(prediction, (place) => {
      chooseLine(place);
      byId("source").focus();
    }),
  );
  byId("limit").textContent = prediction.limit ? `Predicted limit: ${prediction.limit} ↓` : "No prediction ↓";
  byId("limit").hidden = false;
}

// Opens a kernel at its first fault, or else at its most instructive line.
function chooseView(view) {
  showView(view);
  const fault = report.findings.find((finding) => !finding.is_note && showsIn(finding, view));
  const [span = { file: 0, first: 1 }] = view.spans;
  const access = view.accesses.find((each) => each.is_opening) ?? view.accesses[0];
  chooseLine(fault?.places[0] ?? access ?? { file: span.file, line: span.first });
}

function chooseFinding(finding) {
  if (!showsIn(finding, chosen.view)) showView(report.views.find((view) => belongsTo(finding, view)));
  const [place] = finding.places;
  chooseLine(
    place,
    topicsAt(place).findIndex((topic) => topic.finding === finding),
  );
}

// A line of another kernel leads to that kernel. Without an index, the line's most instructive topic is
// shown.
function chooseLine(place, index = -1) {
  if (!topicsAt(place).length && !isInView(chosen.view, place)) {
    const owner = report.views.find((view) => isInView(view, place));
    if (owner) showView(owner);
  }
  const topics = topicsAt(place),
    interests = topics.map(interestOf);
  const topic = topics[index] ?? topics[interests.indexOf(Math.max(...interests))];
  const tabs = topics.map((each, position) => {
    const choose = () => {
      chooseLine(place, position);
      byId("detail").querySelector('[aria-pressed="true"]').focus();
    };
    return button(
      { "aria-pressed": String(each === topic), click: choose },
      each.access?.name ?? labelOf(each.finding),
    );
  });
  const body = html("div");
  setChildren(
    byId("detail"),
    html("div", { class: "choices" }, html("h2", {}, capitalised(nameLine(place))), tabs),
    body,
  );
  chosen.place = place;
  chosen.viewer = topic?.access && new RequestViewer(topic.access);
  if (chosen.viewer) chosen.viewer.mount(body);
  else
    setChildren(
      body,
      topic
        ? drawFinding(topic.finding)
        : paragraph(
            "",
            "No memory request and no divergent " +
              "branch was counted on this line. Choose a line that has a label beside it.",
          ),
    );
  markSource(place, topic?.finding);
}

// Moves to the next line that has something to show.
function moveLine(by) {
  const order = (a, b) => by * (a.file - b.file || a.line - b.line);
  const places = [...chosen.view.accesses, ...report.findings.flatMap((finding) => finding.places)];
  const [next] = places
    .filter((place) => order(place, chosen.place) > 0 && topicsAt(place).length)
    .sort(order);
  if (next) chooseLine(next);
}

function nameView(view) {
  const isOnlyKernelOfRung =
    view.rung && report.views.filter((other) => other.rung === view.rung).length === 1;
  return isOnlyKernelOfRung ? view.rung : [view.rung, view.kernel].filter(Boolean).join(": ");
}

function drawHeader() {
  document.title = `${report.title} - ladder explain`;
  byId("title").textContent = report.title;
  if (report.views.length > 1)
    setChildren(
      byId("views"),
      report.views.map((view) => button({ click: () => chooseView(view) }, nameView(view))),
    );
  setChildren(
    byId("findings"),
    report.findings.map((finding) =>
      button(
        { class: !finding.is_note && "fault", click: () => chooseFinding(finding) },
        finding.is_note ? "Note: " : "Fault: ",
        prose(finding.summary),
        `, ${nameLine(finding.places[0])}`,
        finding.rung && `, in ${finding.rung}`,
      ),
    ),
  );
  byId("sampled").hidden = !report.is_sampled;
  setChildren(
    byId("remarks"),
    report.remarks.map((remark) => paragraph("advice", remark)),
  );
}

// An address that ends in #rung=NAME, #kernel=NAME or #line=NUMBER opens there. Several are joined with &.
function openPage() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const keys = ["rung", "kernel"].filter((key) => wanted.has(key));
  const named = report.views.find((view) => keys.length && keys.every((key) => view[key] === wanted.get(key)));
  const fault = report.findings.find((finding) => !finding.is_note);
  const faulty = fault && report.views.find((view) => belongsTo(fault, view));
  chooseView(named ?? faulty ?? report.views[report.opening_view] ?? NO_KERNEL);
  const place = { file: 0, line: Number(wanted.get("line")) };
  if (byId(rowId(place))) chooseLine(place);
}

drawHeader();
openPage();
byId("limit").addEventListener("click", () => byId("prediction").focus());
byId("source").addEventListener(
  "keydown",
  onKeys({
    ArrowUp: () => moveLine(-1),
    ArrowDown: () => moveLine(1),
    ArrowLeft: () => chosen.viewer?.move(-1),
    ArrowRight: () => chosen.viewer?.move(1),
  }),
);
addEventListener("hashchange", openPage);
addEventListener("resize", () => chosen.viewer?.show());
