"""The background process: jobs, recipes, the training loop and the promotion gate."""
