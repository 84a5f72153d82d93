// Shows what the timing model predicts for a kernel, or why it predicts nothing.

function drawShare({ name, share, is_limit }) {
  return html(
    "li",
    { class: is_limit && "limit" },
    html("span", {}, capitalised(name)),
    html("span", { class: "bar" }, html("span", { style: `width: ${percent(share)}` })),
    html("span", {}, percent(share)),
  );
}

function drawPrediction(prediction, goTo) {
  if (prediction.reason !== undefined)
    return [
      html("h2", {}, "No prediction"),
      paragraph("", `The time could not be predicted: ${prediction.reason}.`),
    ];
  const lines = prediction.lines.map((place) =>
    button({ click: () => goTo(place) }, `${nameLine(place)}: ${percent(place.share)}`),
  );
  return [
    html("h2", {}, `Predicted limit: ${prediction.limit}`),
    paragraph("hint", prediction.heading),
    paragraph(
      "lead",
      `One launch of ${prediction.launch} is predicted to take ${prediction.time}. ${prediction.meaning}`,
    ),
    html("ul", { class: "shares" }, prediction.shares.map(drawShare)),
    paragraph(
      "hint",
      "Each bar shows how much of the predicted time a resource is busy. The resources work at " +
        "the same time, so the bars do not add up to 100%.",
    ),
    lines.length > 0 && html("p", { class: "choices" }, "The costliest lines, with their shares:", lines),
    paragraph("advice", `What to try: ${prediction.advice}`),
    paragraph("hint", prediction.doubts.join(" ")),
  ];
}
