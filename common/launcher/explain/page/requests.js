// Shows one access of a line, and steps through its requests.

class RequestViewer {
  constructor(access) {
    this.access = access;
    this.lane = null;
    this.position = html("span", { id: "position" });
    this.sentence = html("p", { id: "sentence", class: "lead", "aria-live": "polite" });
    this.laneText = html("p", { id: "lane", class: "hint", "aria-live": "polite" });
    this.slider = html("input", {
      type: "range",
      min: 1,
      max: access.steps.length,
      "aria-label": "Request",
      input: () => this.show(this.slider.valueAsNumber - 1),
    });
    this.previous = button({ "aria-label": "Previous request", click: () => this.move(-1) }, "‹ Previous");
    this.next = button({ "aria-label": "Next request", click: () => this.move(1) }, "Next ›");
    this.picture = html("div", {
      id: "picture",
      tabindex: 0,
      role: "group",
      "aria-label": "Diagram. The left and right keys choose a lane.",
      pointerover: (event) => this.pointAt(event.target),
      keydown: onKeys({ ArrowLeft: () => this.moveLane(-1), ArrowRight: () => this.moveLane(1) }),
    });
  }

  // The picture takes its width from the page, so it is drawn after the elements are in place.
  mount(parent) {
    const { access } = this;
    const colours = Object.entries(PICTURES[access.picture].key);
    setChildren(
      parent,
      html(
        "div",
        { class: "stepper" },
        access.steps.length > 1 && [this.previous, this.slider, this.next],
        this.position,
      ),
      this.sentence,
      this.picture,
      html(
        "ul",
        { class: "key" },
        colours.map(([kind, meaning]) => html("li", { class: kind }, meaning)),
      ),
      this.laneText,
      paragraph("", access.legend),
      paragraph("advice", access.advice),
      paragraph("hint", access.total),
    );
    const wastes = access.steps.map((step) => step.waste);
    this.show(wastes.indexOf(Math.max(...wastes)));
  }

  move(by) {
    this.show(clamp(this.index + by, 0, this.access.steps.length - 1));
  }

  show(index = this.index) {
    const { steps, picture } = this.access,
      step = steps[index];
    const noun = { paths: "Branch", barrier: "Arrival" }[picture] ?? "Request";
    const count = steps.filter((each) => !each.is_extra).length;
    this.index = index;
    this.slider.value = index + 1;
    this.previous.setAttribute("aria-disabled", index === 0);
    this.next.setAttribute("aria-disabled", index === steps.length - 1);
    this.position.textContent = step.is_extra
      ? `The costliest of all, by ${step.warp}`
      : `${noun} ${index + 1} of ${this.access.has_more ? "the first " : ""}${count}, by ${step.warp}`;
    setChildren(this.sentence, prose(step.sentence));
    setChildren(this.picture, drawRequest(this.access, step, Math.max(this.picture.clientWidth, 240)));
    this.highlight(this.lane);
  }

  pointAt(target) {
    const lanes = target.closest("[data-lanes]")?.dataset.lanes;
    if (lanes) this.highlight(parseInt(lanes));
  }

  moveLane(by) {
    this.highlight(this.lane === null ? 0 : clamp(this.lane + by, 0, WARP_SIZE - 1));
  }

  highlight(lane) {
    this.lane = lane;
    for (const shape of this.picture.querySelectorAll("[data-lanes]"))
      shape.classList.toggle("chosen", shape.dataset.lanes.split(" ").includes(String(lane)));
    const text =
      lane === null
        ? "Point at a lane to follow it."
        : describeLane(this.access, this.access.steps[this.index], lane);
    this.laneText.classList.toggle("following", lane !== null);
    setChildren(this.laneText, prose(text));
  }
}
