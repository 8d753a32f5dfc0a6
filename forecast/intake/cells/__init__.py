"""Step 2: what each cell could be: a date, a number, a word or a blank."""
