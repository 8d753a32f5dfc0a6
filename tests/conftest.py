import numpy as np
import pandas as pd
import pytest
import torch
from streamlit.testing.v1 import AppTest

import forecast
from forecast.resources import APP, SAMPLE

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def sample():
    return forecast.read(SAMPLE).views


@pytest.fixture(scope="session")
def daily():
    """Makes a series from values."""
    return lambda values, start="2022-01-03": pd.Series(
        np.asarray(values, float), pd.date_range(start, periods=len(values), name="date"), name="views"
    )


@pytest.fixture
def visit():
    """Opens a page, after uploading a series or a file's bytes if one is given."""

    def visit(page, upload=None, name="Totals.csv", **query):
        app = AppTest.from_file(str(APP), default_timeout=120)
        app.query_params.update(query)
        app.switch_page(f"pages/{page}.py").run()
        if upload is not None:
            if isinstance(upload, pd.Series):
                upload = upload.rename("Views").to_csv(index_label="Date").encode()
            app.file_uploader[0].set_value((name, upload, "text/csv")).run()
        assert not app.exception
        return app

    return visit
