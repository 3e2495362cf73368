"""The figures that a document states: forecasts, guidance, consensus and actuals."""
