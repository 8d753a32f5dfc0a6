"""The page of “Reading the loss”."""

from functools import partial

from forecast.charts.lessons import bars
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.lessons.deep import recipe


def show(stage: Stage[recipe.Outcome]) -> None:
    task = (
        "Three models disappoint. Name what is wrong with each. A and C are from part 1's table, and B is "
        "made up."
    )
    with stage.by_hand("diagnose three models", task) as draw:
        name = stage.choice("Case", recipe.CASES, "A", "Each has a different cause.")
        answer = stage.choice(
            f"What is wrong in case {name}?", recipe.REASONS, None, "Read the training loss first."
        )
        working, table = recipe.by_hand(case := recipe.CASES[name], answer)
        draw(working, bars.split_errors(table, case.losses))

    stage.by_machine("the same three troubles, on this data")
    caption = f"Compare each with “{recipe.SMALL}”, the training bar first. {WHISKERS}"
    errors = partial(bars.split_errors, order=recipe.MODELS)
    stage.card(row(1)[0], "Four models", caption, lambda result: result.errors, errors)
    stage.play()
