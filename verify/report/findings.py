"""Each finding in a sentence or two."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from verify.compare.shifts import AVERAGE_SCORE, Measured, Shift, Topic, measures, shifts_in_results
from verify.compare.study import Comparison
from verify.compare.wording import counted, level, percent, player_counts, share_span
from verify.engines.reference.narration import listed, sentence
from verify.language.sheet import Question
from verify.model.model import Model
from verify.report.data import Impact, PropertyEntry, QuestionEntry
from verify.report.ranking import Dispute, has_effect, impact, priced, size

_WORTH_TELLING = 0.05
"""In standard deviations. A smaller shift is left to the details."""


def frequency(found: Comparison) -> str:
    if impact(found) is Impact.NEVER:
        return "In no game: it is proved that the two readings always play alike."
    if any(one.noticed.count for one in found.measured):
        return _seen_in(found.measured)
    if any(one.arises.count for one in found.measured):
        return "The two differ in what is allowed, but in no game that was watched did that show."
    games = sum(one.arises.games for one in found.measured)
    bound = percent(max(one.arises.high for one in found.measured))
    unseen = f"Never seen in {games:,} games (under {bound} at any one kind of table)"
    if any(search.trace for search in found.searches):
        other = " with other values of the unknown numbers" * found.needs_other_unknowns
        return f"{unseen}. It is possible all the same: a legal game{other} gets there."
    if found.witness:
        return f"{unseen}; only a scaled-down game was found that gets there."
    return f"{unseen}; no example was found, and no proof that there is none."


def effect(model: Model, found: Comparison) -> str:
    match impact(found):
        case Impact.HOLE:
            return "The game cannot be played out until the players make up a rule."
        case Impact.UNMEASURED:
            at_random = ", except under random play" * any(map(has_effect, found.measured))
            return f"Single games go differently, but results show no measurable change{at_random}."
        case Impact.CHANGES:
            most = _largest(found)
            where = f"{player_counts([most.players])} and {most.policy} play"
            largest = ", where the effect is largest" * (len(priced(found)) > 1)
            return sentence(f"{listed(_changes(model, most)[:3])} (with {where}{largest})")
    return ""


def often(dispute: Dispute) -> str:
    """At a table of good players."""
    rates = [one.noticed for one in dispute.at_the_table]
    if any(rate.count for rate in rates):
        return f"{share_span(rates)} of games"
    return "none of our games"


def brief(model: Model, disputes: Sequence[Dispute], answer: Question) -> str:
    """Of one question, by its costliest dispute. It has no word that needs the model."""
    worst, question = disputes[0], type(answer)
    likely = {one.found.option for one in disputes if not one.is_far_fetched}
    usual, *others = (one for one in question if not one.reading.is_hole)
    sides = [usual, *(one for one in others if one is answer or one.reading in likely)]
    letters = {one.id: f"({letter})" for one, letter in zip(sides, ascii_lowercase, strict=False)}
    told = [f"{letters[one.id]} {one.text}" for one in sides if one.id in letters and sides[1:]]
    is_seen = any(one.noticed.count for one in worst.at_the_table)
    if not worst.found.option.is_hole:
        told.append(f"Comes up in {often(worst)}.")
    elif not is_seen:
        possible = ", but it can happen" * any(one.trace for one in worst.found.searches)
        told.append(f"There is no rule. That stopped {often(worst)}{possible}.")
    elif question.about().final_scoring:
        told.append(f"There is no rule, so {often(worst)} have no winner.")
    else:
        told.append(f"There is no rule, so {often(worst)} stop here.")
    for one in disputes:
        if (letter := letters.get(one.found.option.option)) and impact(one.found) is Impact.CHANGES:
            most = _largest(one.found)
            if most.winner_changes or size(most) >= _WORTH_TELLING:
                where = f" ({player_counts([most.players])})" * (len(one.at_the_table) > 1)
                told.append(f"With {letter}, {_changes(model, most)[0]}{where}.")
                break
    choice = letters.get(answer.id) if len(sides) > 1 else None
    told.append(f"Our answer: {choice}." if choice else f"Our answer: {answer.text}")
    return " ".join(told)


def usual_reason(disputes: Sequence[Dispute], broken: Sequence[str]) -> str:
    """For the baseline of a question on which the model gives no advice."""
    reason = "The games of this report were played so, and the model gives no other advice."
    playable = [impact(one.found) for one in disputes if not one.found.option.is_hole]
    if broken:
        return f"{reason} With another answer this no longer holds: {broken[0]}"
    if Impact.CHANGES in playable:
        return f"{reason} The choice changes results, so ask the designer."
    return reason + " No other answer measurably changes results." * bool(playable)


def summary(questions: Sequence[QuestionEntry], properties: Sequence[PropertyEntry]) -> str:
    gravest = (
        min((it.outlook for it in one.alternatives), key=list(Impact).index) for one in questions
    )
    impacts = Counter(gravest)
    holes, changes = impacts[Impact.HOLE], impacts[Impact.CHANGES]
    told = ["The model of these rules raises no questions."]
    if questions:
        told = [f"The rules leave {counted(len(questions), 'question')} open."]
    if holes:
        told.append(f"{holes} of them can stop a game, because no rule says how to go on.")
    if changes:
        which, verb = "more" if holes else "of them", "changes" if changes == 1 else "change"
        told.append(f"{changes} {which} measurably {verb} scores, wins or endings.")
    if failing := sum(not one.ok for one in properties):
        told.append(f"Of {counted(len(properties), 'check')} on the model, {failing} did not pass.")
    return " ".join(told)


def _largest(found: Comparison) -> Measured:
    return max(filter(has_effect, priced(found)), key=size)


def _changes(model: Model, measured: Measured) -> list[str]:
    plain = {one.label: one.plain for one in measures(model, measured.players)}

    def moved(shift: Shift) -> str:
        before, after = level(shift, shift.baseline), level(shift, shift.option)
        return f"the {plain[shift.label]} goes from {before} to {after}"

    # One seat's score is worth naming only if it moves much more than everybody's.
    average = next((one.size for one in measured.shifts if one.label == AVERAGE_SCORE), 0)
    kept = [
        one
        for one in measured.shifts
        if one.topic is not Topic.SCORE or one.label == AVERAGE_SCORE or one.size > 2 * average
    ]
    changes = list(map(moved, shifts_in_results(kept)))
    if (winner := measured.winner_changes) and winner.count:
        changes.insert(0, f"the winner changes in {percent(winner.value)} of games")
    return changes


def _seen_in(measured: Sequence[Measured]) -> str:
    policies: dict[str, list[str]] = {}
    for policy in dict.fromkeys(one.policy for one in measured):
        rates = [one.noticed for one in measured if one.policy == policy]
        span = share_span(rates) if any(rate.count for rate in rates) else "none"
        policies.setdefault(span, []).append(policy)
    told = (
        f"{span}{' of the games' * (at == 0)} under {listed(names)} play"
        for at, (span, names) in enumerate(policies.items())
    )
    return f"In {', and '.join(told)}."
