"""A line drawing in the plane, with equal scales, that needs no plotting library: as SVG and as TikZ."""

from collections.abc import Sequence
from html import escape
from math import atan2, cos, floor, hypot, log10, sin
from typing import Literal, NamedTuple

from exactpca.notation.formula import write_float
from exactpca.notation.typography import math_to_latex

Point = tuple[float, float]

_SIZE, _MARGIN = 340, 44
_COLOURS = {"grey": "8a8f98", "blue": "1f6fc5", "orange": "d9660b"}
_CENTIMETRES_PER_PIXEL = 0.021


class Shape(NamedTuple):
    kind: Literal["line", "dashes", "dots", "arrow", "axis", "label"]
    points: Sequence[Point]
    colour: Literal["grey", "blue", "orange"] = "grey"
    label: str = ""
    """A formula in Unicode. An arrow or an axis carries it at its end."""


class Sketch(NamedTuple):
    shapes: Sequence[Shape]

    def _placed(self) -> tuple[list[Shape], float, float]:
        """The shapes and a ruled frame in pixels, with arrows as lines and labels; then the width and height."""
        xs, ys = zip(*(point for shape in self.shapes for point in shape.points), strict=True)
        span = max(max(xs) - min(xs), max(ys) - min(ys)) or 1.0
        (left, right), (bottom, top) = (_padded(min(values), max(values), span) for values in (xs, ys))
        scale = _SIZE / (1.24 * span)
        width, height = (right - left) * scale, (top - bottom) * scale

        def at(x: float, y: float) -> Point:
            return _MARGIN + (x - left) * scale, 8 + (top - y) * scale

        placed = [Shape("line", [at(left, top), at(left, bottom), at(right, bottom)])]
        for value, label in _ticks(left, right, span):
            x, y = at(value, bottom)
            placed += [Shape("line", [(x, y), (x, y + 4)]), Shape("label", [(x, y + 14)], label=label)]
        for value, label in _ticks(bottom, top, span):
            x, y = at(left, value)
            placed += [
                Shape("line", [(x, y), (x - 4, y)]),
                Shape("label", [(x - 8 - 3.5 * len(label), y)], label=label),
            ]
        for shape in self.shapes:
            moved = shape._replace(points=[at(*point) for point in shape.points])
            placed += _arrow(moved) if shape.kind in ("arrow", "axis") else [moved]
        return placed, width + 2 * _MARGIN, height + 36

    def svg(self) -> str:
        shapes, width, height = self._placed()
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" font-size="13" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" text-anchor="middle">'
        ]
        for kind, points, name, label in shapes:
            colour = "#" + _COLOURS[name]
            if kind == "label":
                x, y = points[0]
                lines.append(f'<text x="{x:.1f}" y="{y + 4:.1f}" fill="{colour}">{escape(label)}</text>')
            elif kind == "dots":
                lines += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points]
            else:
                path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
                style = f'stroke-width="{1 if name == "grey" else 1.8}"' + ' stroke-dasharray="5 4"' * (
                    kind == "dashes"
                )
                lines.append(f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>')
        return "\n".join([*lines, "</svg>\n"])

    def tikz(self) -> str:
        unit = _CENTIMETRES_PER_PIXEL
        lines = [f"\\begin{{tikzpicture}}[x={unit}cm, y=-{unit}cm, font=\\footnotesize]"]
        lines += [f"\\definecolor{{sketch{name}}}{{HTML}}{{{code.upper()}}}" for name, code in _COLOURS.items()]
        for kind, points, name, label in self._placed()[0]:
            places = [f"({x:.1f},{y:.1f})" for x, y in points]
            if kind == "label":
                lines.append(f"\\node[sketch{name}] at {places[0]} {{${math_to_latex(label)}$}};")
            elif kind == "dots":
                lines += [f"\\fill[sketch{name}] {place} circle (1.7pt);" for place in places]
            else:
                style = f"sketch{name}" + ", thick" * (name != "grey") + ", dashed" * (kind == "dashes")
                lines.append(f"\\draw[{style}] {' -- '.join(places)};")
        return "\n".join([*lines, r"\end{tikzpicture}"])


def _padded(low: float, high: float, span: float) -> Point:
    half = max(high - low, span / 3) / 2 + 0.12 * span
    return (low + high) / 2 - half, (low + high) / 2 + half


def _ticks(low: float, high: float, span: float) -> list[tuple[float, str]]:
    """Round values, a fifth of the span or more apart."""
    unit = 10.0 ** floor(log10(span / 5))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= span / 5)
    values = [count * step for count in range(floor(low / step) + 1, floor(high / step) + 1)]
    return [(value, write_float(float(f"{value:.12g}"), 12).text) for value in values]


def _arrow(arrow: Shape) -> list[Shape]:
    (x0, y0), (x, y) = arrow.points
    if hypot(x - x0, y - y0) < 1:
        return []
    angle = atan2(y - y0, x - x0)
    first, second = ((x - 8 * cos(angle + turn), y - 8 * sin(angle + turn)) for turn in (0.4, -0.4))
    tip = (x + (9 + 3.5 * len(arrow.label)) * cos(angle), y + 12 * sin(angle))
    head = [first, (x, y), second] if arrow.kind == "arrow" else []
    line = Shape("line", [(x0, y0), (x, y), *head], arrow.colour)
    return [line, Shape("label", [tip], arrow.colour, arrow.label)]
