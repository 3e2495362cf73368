"""The database: its tables, its migrations, and a function for each thing a user does."""
