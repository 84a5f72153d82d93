"""Draws the data that a case has stored, such as a sound before and after a filter."""

from __future__ import annotations

from matplotlib.figure import Figure

from common.launcher.results import Results

from . import style


def curves_chart(results: Results) -> bytes | None:
    """Each panel's last curve is the result, and lies over the others."""
    case = next((case for case in results.series("standard") if case.panels), None)
    if not case:
        return None
    figure = Figure(figsize=(style.WIDTH_INCHES, 0.6 + 2.4 * len(case.panels)), layout="constrained")
    for axes, panel in zip(figure.subplots(len(case.panels), 1, squeeze=False)[:, 0], case.panels):
        colors = [style.EARLIER_COLOR] * (len(panel.curves) - 1) + [style.KERNEL_COLORS[0]]
        for (name, points), color in zip(panel.curves.items(), colors):
            axes.plot([x for x, _ in points], [y for _, y in points], color=color, linewidth=1, label=name)
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label, xmargin=0)
        axes.grid()
    figure.suptitle(style.wrapped(f"{results.title}, {case.name}"))
    figure.legend(handles=figure.axes[0].lines, loc="outside lower center", ncols=2)
    return style.png(figure)
