import sys
from argparse import Namespace
from collections.abc import Iterator

from forecast.commands import inputs, terminal
from forecast.commands.sources import series_of
from forecast.outlook.many import Named, Request, offered
from forecast.outlook.notes import notes
from forecast.tables import to_csv


def run(options: Namespace) -> int:
    request = Request.of(
        inputs.model(options), 28 if options.days is None else options.days, options.quantiles
    )
    several = options.each or len(options.files) > 1
    found = series_of(options.files, options.each, inputs.corrections(options), inputs.covariates(options))

    def named() -> Iterator[Named]:
        for index, (name, history, read) in enumerate(found):
            for note in read:
                terminal.say(f"{name}: {note}")
            yield offered(((name, index), history), request.days)

    failed, header = 0, True
    # Where files are many, the other cores are reading them.
    for batch in request.batches(named(), workers=None if options.each else 1):
        failed += len(batch.failed)
        for (name, _), reason in batch.failed.items():
            terminal.say(f"{name}: {reason}")
        names = [name for name, _ in batch.names]
        for name, history in zip(names, batch.histories, strict=True):
            for note in notes(history, request.days):
                terminal.say(f"{name}: {note}")
        if not names:
            continue
        table = request.table(names, [history.last_day for history in batch.histories], batch.numbers)
        table = table if several else table.drop(columns="series")
        if sys.stdout.isatty():
            terminal.show(table, index=False)
        else:
            terminal.write(to_csv(table, index=False, header=header))
        header = False
    if failed and several:
        terminal.say(f"viewcast: {failed:,} could not be forecast.")
    return int(bool(failed))
