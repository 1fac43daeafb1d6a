"""Operations on a review, and its state folded from events."""
