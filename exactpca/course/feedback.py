"""What one student is told. It is made from their own paper and answers alone."""

from collections.abc import Mapping

from exactpca.course.assignment import TOTAL
from exactpca.course.handout import Paper
from exactpca.course.marking import Concern, Judged
from exactpca.course.overrides import Override
from exactpca.course.sheets import question_blocks
from exactpca.render import Block, Document, Paragraph, Section, Strong

EXPLANATIONS = {
    None: "Nothing was received.",
    Concern.UNREADABLE: "Some of what was handed in could not be read.",
    Concern.UNDECIDED: "The checker could not decide this answer.",
    Concern.DUPLICATE: "More than one answer was received.",
    Concern.CODE: "Code is marked separately.",
    Concern.BLANK: "No answer was found.",
}


def _out_of(points: float | None, most: float) -> str:
    return "not marked yet" if points is None else f"{points:g} of {most:g}"


def _remark(override: Override | None) -> list[Block]:
    return [Paragraph((Strong("Your teacher set this mark."), f" {override.comment}"))] if override else []


def feedback(
    paper: Paper, judged: Mapping[str, Judged], points: Mapping[str, float | None], overrides: Mapping[str, Override]
) -> Document:
    total = _out_of(points[TOTAL], sum(item.points for item, _ in paper.questions))
    blocks: list[Block] = [Paragraph(Strong(f"{paper.student}: {total}")), *_remark(overrides.get(TOTAL))]
    for item, posed in paper.questions:
        one, override = judged[item.name], overrides.get(item.name)
        said = [*question_blocks(item, posed), *_remark(override)]
        if one.report is not None:
            said += [Paragraph("Before that, the checker said:")] * bool(override)
            said += one.report.document().blocks
        elif not override:
            said.append(Paragraph(EXPLANATIONS[one.concern]))
        blocks.append(Section(f"{item.title}: {_out_of(points[item.name], item.points)}", said))
    return Document(f"{paper.title}: feedback", blocks)
