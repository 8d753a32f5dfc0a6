"""Step 4: the rows of a table become one value per day, of a known kind."""
