import numpy as np
from scipy.stats import ttest_1samp, ttest_ind

from forecast.learning.noise import significant


def test_significance_is_that_of_welchs_test():
    random = np.random.default_rng(0)
    for _ in range(200):
        a, b = (random.normal(mean, random.uniform(0.1, 2), random.integers(2, 9)) for mean in (1, 0))
        assert significant(a, b) == (ttest_ind(a, b, equal_var=False).pvalue < 0.05)
        assert significant(a) == (ttest_1samp(a, 0).pvalue < 0.05)
    assert significant([1, 1], [2, 2]) and not significant([1, 1], [1, 1]) and not significant([1], [2, 3])
