"""What naming a country does to the error, on series whose country is known."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from forecast.calendars import countries, holiday_names

# Languages that are read mostly in one country.
_LANGUAGES = {"da": "DK", "de": "DE", "fr": "FR", "it": "IT", "nl": "NL", "no": "NO", "sv": "SE"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "countries", type=Path, help="A CSV with the columns series and country (or language)."
    )
    options = parser.parse_args()
    known = pd.read_csv(options.countries, index_col="series")["country"].replace(_LANGUAGES)
    rows = []
    for name, views in corpus.series(options.folder, per_source=1000):
        if (country := known.get(name)) not in countries():
            continue
        holiday = holiday_names(country, views.index).to_numpy() != ""
        for origin in corpus.origins(views, 90, 28, 26):
            ahead = slice(origin, origin + 28)
            for given in (None, country):
                median = forecast.predict(views.iloc[:origin], country=given).daily["median"].to_numpy()
                miss = pd.Series(np.abs(median - views.to_numpy()[ahead]))
                errors = {"All days": miss.mean(), "Holidays": miss[holiday[ahead]].mean()}
                rows.append(
                    {"given": "with" if given else "without", "series": f"{country}__{name}", **errors}
                )
    table = pd.DataFrame(rows).set_index(["given", "series"]).sort_index()
    names = table.loc["with"].index.unique()
    print(f"{len(names)} series from {names.map(corpus.source).nunique()} countries. With over without:")
    print(
        corpus.markdown(
            [{name: corpus.ratio(table.loc["with"][name], table.loc["without"][name]) for name in table}]
        )
    )


if __name__ == "__main__":
    main()
