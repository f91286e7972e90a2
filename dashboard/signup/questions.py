"""What divides a sign-up list, and the host's pick of who plays."""

from collections.abc import Iterable

from dashboard.signup.entries import ListedName, without_repeats
from engine.names import name_key

PART = "Part"
BLANK = "(blank)"

Questions = dict[str, dict[str, list[str]]]  # for each question, each answer, with who gave it
Pick = tuple[str, str]  # a question, and an answer whose people play


def questions_of(entries: list[ListedName]) -> Questions:
    """An answer that was replaced still counts, or a list on which all have since said no would not ask."""
    people = [
        (dict(entry.answers), now)
        for entry, now in zip(entries, without_repeats(entries), strict=True)
        if not entry.left_out
    ]
    questions: Questions = {question: {} for answers, _ in people for question in answers}
    for question, groups in questions.items():
        for answers, entry in people:
            names = groups.setdefault(answers.get(question, BLANK), [])
            if not entry.left_out:
                names.append(entry.name)
    return {question: groups for question, groups in questions.items() if len(groups) > 1}


def meanings(questions: Questions, typed: str) -> list[Pick]:
    """What "Status=Going" may mean, or just "Going"."""
    key = name_key(typed)
    return [
        (question, answer)
        for question, groups in questions.items()
        for answer in groups
        if key in (name_key(answer), name_key(f"{question}={answer}"))
    ]


def picked(entries: list[ListedName], picks: Iterable[Pick]) -> list[ListedName]:
    """Each person once, if they gave a picked answer to every question that has one."""
    wanted = set(picks)
    asked = sorted(dict(wanted))
    result = []
    for entry in without_repeats(entries):
        answers = dict(entry.answers)
        is_picked = all((question, answers.get(question, BLANK)) in wanted for question in asked)
        if not is_picked and not entry.left_out:
            entry = entry.leaving_out("Their part or answer is not picked.")
        result.append(entry)
    return result
