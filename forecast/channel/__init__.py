"""A creator's history, plan, goals and past forecasts, and what the pages and the report say of them."""
