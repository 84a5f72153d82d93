// Draws one request as SVG. Each picture has the warp's lanes on top, and what they use below.
// A shape lists its lanes in `data-lanes`, so that all the shapes of one lane can be highlighted.

const WARP_SIZE = 32,
  SECTOR_BYTES = 32,
  BANKS = 32,
  WORD_BYTES = 4;
const LANE_HEIGHT = 20,
  TARGET_TOP = 54; // in pixels; the links run between these two heights
const MOST_FLAT_SECTORS = 8; // More sectors than this are drawn upright.

const upTo = (count) => [...Array(count).keys()];
const activeLanes = (step) => upTo(WARP_SIZE).filter((lane) => step.addresses[lane] !== null);
const sectorOf = (address) => Math.floor(address / SECTOR_BYTES);
const modulo = (value, divisor) => ((value % divisor) + divisor) % divisor;
const bankOf = (address) => modulo(Math.floor(address / WORD_BYTES), BANKS);

// Returns [key, lanes] pairs, in the order of the keys.
function groupLanes(lanes, keyOf) {
  const groups = new Map();
  for (const lane of lanes) groups.set(keyOf(lane), [...(groups.get(keyOf(lane)) ?? []), lane]);
  return [...groups].sort(([a], [b]) => a - b);
}

// Counts in elements as wide as the access. It is null for an address in another array.
function elementAt(step, address) {
  const offset = address - step.array_start;
  return offset >= 0 && offset < step.array_bytes ? Math.floor(offset / step.bytes) : null;
}

// The length of the highest number among the request's sectors or elements, which are `unit` bytes wide.
const digitsFor = (step, unit) =>
  String(Math.floor(Math.min(Math.max(...step.addresses), step.array_bytes) / unit)).length;

class Canvas {
  constructor(width) {
    this.isNarrow = width < 560;
    this.left = this.isNarrow ? 28 : 76; // The rows' names stand in this margin.
    this.width = width - this.left;
    this.column = this.width / WARP_SIZE;
    this.height = 0;
    this.shapes = [];
  }

  box(kind, x, y, width, height, lanes = [], text = "") {
    const fontSize = Math.min(11, height - 1, (1.6 * (width - 1.5)) / Math.max(2, String(text).length));
    const label = { x: this.left + x + width / 2, y: y + height / 2, "font-size": fontSize };
    const inset = width > 4 ? 0.75 : 0;
    this.shapes.push(
      svg(
        "g",
        { class: kind, "data-lanes": lanes.join(" ") },
        svg("rect", { x: this.left + x + inset, y, width: width - 2 * inset, height, rx: 2 * inset }),
        fontSize >= 6 && svg("text", label, text),
      ),
    );
    this.height = Math.max(this.height, y + height + 2);
  }

  // Labels the `index`th of a row of boxes. If the text is wider than a box, only every fourth has a label.
  caption(index, x, y, width, text, digits) {
    const every = width >= 6 * digits ? 1 : 4,
      spare = (every - 1) * width;
    if (index % every === 0) this.box("caption", x - spare / 2, y, width + spare, 14, [], text);
  }

  rowName(y, height, name, shortName = name) {
    const position = {
      x: this.left - 4,
      y: y + height / 2,
      "font-size": Math.min(height, this.isNarrow ? 8 : 11),
    };
    this.shapes.push(svg("text", { class: "row-name", ...position }, this.isNarrow ? shortName : name));
  }

  link(lane, x, kind = "") {
    const [from, to] = [this.left + (lane + 0.5) * this.column, this.left + x];
    const middle = (LANE_HEIGHT + TARGET_TOP) / 2;
    const d = `M${from},${LANE_HEIGHT + 1} C${from},${middle} ${to},${middle} ${to},${TARGET_TOP}`;
    this.shapes.push(svg("path", { class: `link ${kind}`, d, "data-lanes": lane }));
  }

  lanes(step) {
    this.rowName(1, LANE_HEIGHT, "lane");
    for (const lane of upTo(WARP_SIZE)) {
      const kind = step.addresses[lane] === null ? "inactive" : "lane";
      const text = this.column >= 14 || lane % 4 === 0 ? lane : "";
      this.box(kind, lane * this.column, 1, this.column, LANE_HEIGHT, [lane], text);
    }
  }
}

function drawSectors(canvas, step) {
  const sectors = groupLanes(activeLanes(step), (lane) => sectorOf(step.addresses[lane]));
  const isFlat = sectors.length <= MOST_FLAT_SECTORS;
  const pitch = canvas.width / Math.max(sectors.length, 4),
    height = isFlat ? 34 : 72;
  const width = pitch - (isFlat ? 4 : 1),
    margin = (canvas.width - pitch * sectors.length + pitch - width) / 2;
  canvas.rowName(TARGET_TOP, height, "sector", "sect.");
  sectors.forEach(([sector, lanes], index) => {
    const left = margin + index * pitch;
    canvas.box("sector", left, TARGET_TOP, width, height);
    for (const [address, users] of groupLanes(lanes, (lane) => step.addresses[lane])) {
      const start = modulo(address, SECTOR_BYTES) / SECTOR_BYTES,
        size = step.bytes / SECTOR_BYTES;
      const [x, y] = isFlat ? [left + start * width, TARGET_TOP] : [left, TARGET_TOP + start * height];
      const [across, down] = isFlat ? [size * width, height] : [width, size * height];
      canvas.box("used", x, y, across, down, users);
      for (const lane of users) canvas.link(lane, x + across / 2);
    }
    const isInArray = elementAt(step, step.addresses[lanes[0]]) !== null;
    const number = isInArray ? sector - sectorOf(step.array_start) : "";
    canvas.caption(index, left, TARGET_TOP + height + 2, width, number, digitsFor(step, SECTOR_BYTES));
  });
}

// Returns a list of wavefronts. Each maps a bank to the lanes that it serves then.
function wavefrontsOf(step) {
  return groupLanes(activeLanes(step), (lane) => Math.floor(lane / step.lanes_per_pass)).flatMap(
    ([, together]) => {
      const wavefronts = [];
      for (const [word, lanes] of groupLanes(together, (lane) =>
        Math.floor(step.addresses[lane] / WORD_BYTES),
      )) {
        const bank = modulo(word, BANKS);
        if (wavefronts.every((wavefront) => wavefront.has(bank))) wavefronts.push(new Map());
        wavefronts.find((wavefront) => !wavefront.has(bank)).set(bank, lanes);
      }
      return wavefronts.map((banks, index) => ({ banks, isConflict: index > 0 }));
    },
  );
}

function drawBanks(canvas, step) {
  const wavefronts = wavefrontsOf(step),
    { column } = canvas;
  const pitch = clamp(Math.floor(144 / wavefronts.length), 10, 22),
    banksWide = Math.ceil(step.bytes / WORD_BYTES);
  canvas.rowName(TARGET_TOP, 14, "bank");
  for (const bank of upTo(BANKS)) canvas.caption(bank, bank * column, TARGET_TOP, column, bank, 2);
  wavefronts.forEach(({ banks, isConflict }, index) => {
    const y = TARGET_TOP + 16 + index * pitch;
    canvas.rowName(y, pitch - 1, `wavefront ${index + 1}`, `w ${index + 1}`);
    for (const bank of upTo(BANKS)) canvas.box("idle", bank * column, y, column, pitch - 1);
    for (const [bank, lanes] of banks) {
      const text = lanes.length > 1 ? `×${lanes.length}` : lanes[0];
      canvas.box(isConflict ? "extra" : "used", bank * column, y, banksWide * column, pitch - 1, lanes, text);
      for (const lane of lanes) canvas.link(lane, (bank + banksWide / 2) * column, isConflict ? "late" : "");
    }
  });
}

function drawAddresses(canvas, step) {
  const addresses = groupLanes(activeLanes(step), (lane) => step.addresses[lane]);
  const pitch = canvas.width / Math.max(addresses.length, 8),
    margin = (canvas.width - pitch * addresses.length) / 2;
  canvas.rowName(TARGET_TOP, 24, "lanes on it", "lanes");
  canvas.rowName(TARGET_TOP + 26, 14, "element", "elem.");
  addresses.forEach(([address, lanes], index) => {
    const x = margin + index * pitch;
    canvas.box("used", x, TARGET_TOP, pitch, 24, lanes, `×${lanes.length}`);
    canvas.caption(
      index,
      x,
      TARGET_TOP + 26,
      pitch,
      elementAt(step, address) ?? "",
      digitsFor(step, step.bytes),
    );
    for (const lane of lanes) canvas.link(lane, x + pitch / 2);
  });
}

// For a branch, the tracer gives each lane one of these two numbers in place of an address.
const PATHS = new Map([
  [2, "A"],
  [3, "B"],
]);

function drawPaths(canvas, step) {
  [...PATHS].forEach(([path, name], index) => {
    const y = LANE_HEIGHT + 14 + 28 * index;
    canvas.rowName(y, 24, `path ${name}`, name);
    for (const lane of activeLanes(step)) {
      const isOnPath = step.addresses[lane] === path;
      const kind = isOnPath ? "used" : step.waste ? "sector" : "idle";
      canvas.box(kind, lane * canvas.column, y, canvas.column, 24, [lane], isOnPath ? lane : "");
    }
  });
}

// `key` names the colours, and `ofLane` says where one active lane goes.
const PICTURES = {
  sectors: {
    draw: drawSectors,
    key: { used: "bytes that a lane uses", sector: "bytes that are moved but not used" },
    ofLane: (step, lane) => `in sector ${sectorOf(step.addresses[lane]) - sectorOf(step.array_start)}`,
  },
  banks: {
    draw: drawBanks,
    key: { used: "a lane that is served (×4 is four lanes)", extra: "a lane that a conflict delays" },
    ofLane(step, lane) {
      const bank = bankOf(step.addresses[lane]);
      const turn = wavefrontsOf(step).findIndex(({ banks }) => banks.get(bank)?.includes(lane));
      return `in bank ${bank}, and is served in wavefront ${turn + 1}`;
    },
  },
  addresses: { draw: drawAddresses, key: { used: "one address, and how many lanes use it" } },
  paths: {
    draw: drawPaths,
    key: { used: "a lane that runs this path", sector: "a lane that is idle meanwhile" },
  },
  barrier: { draw() {}, key: {} },
};

function drawRequest(access, step, width) {
  const canvas = new Canvas(width);
  canvas.lanes(step);
  PICTURES[access.picture].draw(canvas, step);
  return svg("svg", { viewBox: `0 0 ${width} ${canvas.height}`, "aria-hidden": true }, canvas.shapes);
}

function describeLane(access, step, lane) {
  const address = step.addresses[lane];
  if (address === null) return `Lane ${lane} is inactive, and takes no part.`;
  if (access.picture === "barrier") return `Lane ${lane} arrives at the barrier.`;
  if (access.picture === "paths") return `Lane ${lane} takes path ${PATHS.get(address)}.`;
  if (elementAt(step, address) === null) return `Lane ${lane} uses another array than the first lane does.`;
  const first = address - step.array_start,
    where = PICTURES[access.picture].ofLane?.(step, lane);
  const bytes = step.bytes > 1 ? `bytes ${first} to ${first + step.bytes - 1}` : `byte ${first}`;
  return `Lane ${lane} uses ${bytes} of ${access.array}${where ? `, ${where}` : ""}.`;
}
