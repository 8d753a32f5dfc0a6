"""Step 3: the tables in a sheet, and which columns hold their days, metrics, groups and videos."""
