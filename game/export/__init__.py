"""Pictures, films and spreadsheets of what is on screen."""
