"""The list of reviews on the home screen, and what can be done to a review from it."""
