// Shows a fault or a note. A race is drawn as two threads, with the gap where nothing orders them.

const labelOf = (finding) => (finding.is_note ? "Note" : finding.race ? "Race" : "Fault");

function drawPlace(place, side) {
  return html(
    "div",
    { class: `place ${side}` },
    place.who && html("strong", {}, prose(capitalised(place.who)), " "),
    prose(place.who ? place.action : capitalised(place.action)),
    place.line > 0 &&
      html(
        "div",
        { class: "quote" },
        html("span", {}, capitalised(nameLine(place))),
        html("code", {}, place.text),
      ),
  );
}

function drawFinding(finding) {
  const { race } = finding;
  const places = race?.is_reversed ? [...finding.places].reverse() : finding.places;
  return [
    html("p", { class: "lead" }, html("strong", {}, prose(finding.summary), ". "), race && race.sentence),
    race
      ? html(
          "div",
          { id: "race" },
          drawPlace(places[0], "first"),
          html("div", { class: "gap" }, prose(race.gap)),
          drawPlace(places[1], "second"),
        )
      : places.map((place) => drawPlace(place, "")),
    paragraph("advice", finding.cure),
    finding.options && paragraph("hint", `To repeat this run, use the options \`${finding.options}\`.`),
  ];
}
