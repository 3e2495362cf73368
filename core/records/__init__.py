"""From the mentions of events in a document to one record for each real event."""
