"""Text, labels, formats, scores and models. Nothing here knows of the database or the pages."""
